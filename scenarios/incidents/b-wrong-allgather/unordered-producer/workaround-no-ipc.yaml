schema: 1
summary: Without IPC every round is staged.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  producer: async
  producer_sync: none
  iterations: 5
  btl_smcuda_use_cuda_ipc: 0
expect: pass
