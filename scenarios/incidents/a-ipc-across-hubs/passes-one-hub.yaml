schema: 1
summary: GPUs 0 and 1 are peers, so the unchecked assumption holds.
protocol: smcuda
topology: dual-ioh
place: 0,1
workload: send
size: [4041, 1MiB]
set:
  peer_check: none
expect: pass
