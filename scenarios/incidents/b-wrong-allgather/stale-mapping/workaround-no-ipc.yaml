schema: 1
summary: Without IPC there is no cache.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  cache_key: address
  realloc: true
  iterations: 5
  btl_smcuda_use_cuda_ipc: 0
expect: pass
