schema: 1
summary: A limit of 10 MiB keeps messages below it away from IPC.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: send
size: [8MiB, 10485704]
set:
  peer_check: none
  btl_smcuda_eager_limit: 10MiB
  shm_size: 1400MiB
expect: pass
