schema: 1
summary: Both sides of every size threshold, on one GPU, between peers and across sockets.
protocol: mvapich
topology: haswell-k80
place: [[0, 0], [0, 1], [0, 8]]
workload: [send, pingpong, bandwidth, exchange]
size: [0, 1, 16384, 16385, 131072, 131073, 139264, 139265, 524287, 524288, 524289]
set:
  iterations: 2
  window: 2
expect: pass
