schema: 1
summary: A changed buffer id replaces the cached registration.
protocol: hazard-dead-registration
topology: two-gpu-ib
place: 0:0,1:0
workload: send
size: 1MiB
set:
  fixed: true
  iterations: 2
  realloc: true
expect: pass
