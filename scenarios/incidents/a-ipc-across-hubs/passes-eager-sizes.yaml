schema: 1
summary: The same sends work up to 8 bytes.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: ramp
size: 8
set:
  peer_check: none
  btl_smcuda_eager_limit: 64
expect: pass
