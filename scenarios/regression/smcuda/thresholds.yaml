schema: 1
summary: Both sides of every size threshold, on one GPU, between peers and across sockets.
protocol: smcuda
topology: haswell-k80
place: [[0, 0], [0, 1], [0, 8]]
workload: [send, pingpong, bandwidth, exchange]
size: [0, 1, 4040, 4041, 32768, 32769, 131072, 131073]
set:
  iterations: 2
  window: 2
expect: pass
