schema: 1
summary: The free comes after both launches.
protocol: hazard-blocking-free
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
expect: pass
