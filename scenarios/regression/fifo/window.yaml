schema: 1
summary: 64 sends outstanding at once.
protocol: fifo
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: bandwidth
size: [8, 40000]
set:
  window: 64
expect: pass
