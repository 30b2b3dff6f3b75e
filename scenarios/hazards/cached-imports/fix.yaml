schema: 1
summary: The receiver closes each mapping before the send completes.
protocol: hazard-cached-imports
topology: two-gpu-ib
place: 0,1
workload: send
size: 16MiB
set:
  fixed: true
  device_memory: 64MiB
  iterations: 5
  realloc: true
expect: pass
