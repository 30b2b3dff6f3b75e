schema: 1
summary: Every protocol over the path classes of this machine.
protocol: [smcuda, mvapich, pipeline, fifo]
topology: two-gpu-ib
place: 0,1
workload: pingpong
size: [8, 600KiB]
set:
  iterations: 2
expect: pass
