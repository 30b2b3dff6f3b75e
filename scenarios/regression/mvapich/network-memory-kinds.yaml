schema: 1
summary: Every mix of memory kinds and layouts between nodes.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,1:0
workload: exchange
size: [100, 262145]
set:
  send_memory: [device, host, pinned]
  recv_memory: [device, host, pinned]
  stride: [0, 1000]
  recv_stride: [0, 1400]
  use_gpudirect: [false, true]
  producer: async
expect: pass
