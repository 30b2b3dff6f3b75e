schema: 1
summary: The send buffer is not in the cache, so the CPU copies from device memory.
protocol: hazard-memory-type-cache
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: false
expect:
  kinds: [bad-access]
