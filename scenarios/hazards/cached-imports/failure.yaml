schema: 1
summary: Each freed send buffer stays mapped by the receiver, until the GPU is full.
protocol: hazard-cached-imports
topology: two-gpu-ib
place: 0,1
workload: send
size: 16MiB
set:
  fixed: false
  device_memory: 64MiB
  iterations: 5
  realloc: true
expect:
  kinds: [exhausted]
