schema: 1
summary: After a miss the driver is asked for the memory's type.
protocol: hazard-memory-type-cache
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
expect: pass
