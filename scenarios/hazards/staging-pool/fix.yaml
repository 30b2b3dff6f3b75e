schema: 1
summary: Sends have a staging buffer of their own.
protocol: hazard-staging-pool
topology: two-gpu-ib
place: 0,1
workload: exchange
size: 1MiB
set:
  fixed: true
expect: pass
