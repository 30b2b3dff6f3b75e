schema: 1
summary: Both sides of every size threshold, on one GPU, between peers and across sockets.
protocol: fifo
topology: haswell-k80
place: [[0, 0], [0, 1], [0, 8]]
workload: [send, pingpong, bandwidth, exchange]
size: [0, 1, 524288, 524289, 4194304, 4194305]
set:
  iterations: 2
  window: 2
expect: pass
