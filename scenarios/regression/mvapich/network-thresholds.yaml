schema: 1
summary: Both sides of every size threshold between nodes.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,1:0
workload: [send, pingpong, bandwidth, exchange]
size: [0, 1, 16384, 16385, 262144, 262145, 1048577]
set:
  use_gpudirect: [false, true]
  iterations: 2
  window: 2
expect: pass
