schema: 1
summary: The cache compares handles, which differ for a new allocation.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  cache_key: handle
  realloc: true
  iterations: 5
expect: pass
