schema: 1
summary: Without IPC every long message is staged.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: send
size: [4041, 1MiB]
set:
  peer_check: none
  btl_smcuda_use_cuda_ipc: 0
expect: pass
