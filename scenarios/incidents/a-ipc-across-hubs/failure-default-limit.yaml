schema: 1
summary: At the default limit of 4096, the 56-byte header leaves room for 4040 bytes.
protocol: smcuda
topology: dual-ioh
place: 2,0
workload: send
size: [4041, 1MiB]
set:
  peer_check: none
expect:
  verdict: fail
  kinds: [api-error]
  code: 217
