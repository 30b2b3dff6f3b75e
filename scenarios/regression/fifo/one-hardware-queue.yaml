schema: 1
summary: Whatever holds up one stream holds up all of the rank's.
protocol: fifo
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: exchange
size: [8, 524289]
set:
  hw_queues: 1
expect: pass
