schema: 1
summary: With sixteen GPUs that could all be peers, enabling the ninth fails.
protocol: hazard-ninth-peer
topology: haswell-k80
place: 0,1
workload: send
size: 1MiB
set:
  fixed: false
  peer_access: all
expect:
  kinds: [api-error]
  code: 711
