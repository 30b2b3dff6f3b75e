schema: 1
summary: Doubling sends across I/O hubs fail at 16 bytes, the first that is not eager.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: ramp
size: 16
set:
  peer_check: none
  btl_smcuda_eager_limit: 64
expect:
  verdict: fail
  kinds: [api-error]
  code: 217
