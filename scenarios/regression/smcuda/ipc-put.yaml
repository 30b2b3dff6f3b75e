schema: 1
summary: The sender copies, whatever the memory and however the buffers are reused.
protocol: smcuda
topology: haswell-k80
place: [[0, 0], [0, 1], [0, 8]]
workload: exchange
size: [4041, 80000]
set:
  ipc_mode: put
  recv_memory: [device, host]
  producer: async
  realloc: true
  faults: [0, 1]
  iterations: 3
expect: pass
