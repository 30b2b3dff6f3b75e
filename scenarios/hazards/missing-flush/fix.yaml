schema: 1
summary: The host flushes before it sets the flag.
protocol: hazard-missing-flush
topology: two-gpu-ib
place: 0:0,1:0
workload: send
size: 1MiB
set:
  fixed: true
expect: pass
