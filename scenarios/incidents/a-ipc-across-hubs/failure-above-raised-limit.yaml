schema: 1
summary: The raised limit only moves the failure.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: send
size: 10485705
set:
  peer_check: none
  btl_smcuda_eager_limit: 10MiB
  shm_size: 1400MiB
expect:
  verdict: fail
  kinds: [api-error]
  code: 217
