schema: 1
summary: The second buffer has the address of the first, and gets its registration.
protocol: hazard-dead-registration
topology: two-gpu-ib
place: 0:0,1:0
workload: send
size: 1MiB
set:
  fixed: false
  iterations: 2
  realloc: true
expect:
  kinds: [bad-access]
