schema: 1
summary: A cache that trusts addresses reads the old allocation after a free.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  cache_key: address
  realloc: true
  iterations: 5
expect:
  kinds: [wrong-data, bad-access, race]
  host: any
  cuda: any
