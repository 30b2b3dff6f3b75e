schema: 1
summary: Every protocol over the path classes of this machine.
protocol: [smcuda, mvapich, pipeline, fifo]
topology: dgx1-v100
place: [[0, 1], [0, 3], [0, 4], [0, 5]]
workload: pingpong
size: [8, 600KiB]
set:
  iterations: 2
expect: pass
