schema: 1
summary: At 11 MiB the pool outgrows shared memory, which users saw as bus errors.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: send
size: 8MiB
set:
  peer_check: none
  btl_smcuda_eager_limit: 11MiB
  shm_size: 1400MiB
expect:
  kinds: [exhausted]
  host: any
  cuda: any
