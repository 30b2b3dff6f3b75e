schema: 1
summary: No ordering makes a stale mapping right.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  cache_key: address
  realloc: true
  iterations: 5
  barrier: true
expect:
  kinds: [wrong-data, bad-access, race]
  host: any
  cuda: any
