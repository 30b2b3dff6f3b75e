schema: 1
summary: Meetings alternate between two sets of counters.
protocol: hazard-barrier-counters
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
expect: pass
