schema: 1
summary: A host receive buffer needs no mapping.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  cache_key: address
  realloc: true
  iterations: 5
  recv_memory: host
expect: pass
