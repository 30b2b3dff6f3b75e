schema: 1
summary: While no buffer is freed, an address does identify it.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  cache_key: address
  realloc: false
  iterations: 5
expect: pass
