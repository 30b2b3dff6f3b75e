schema: 1
summary: The first round is staged, because the handshake has not finished.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  producer: async
  producer_sync: none
  iterations: 1
expect: pass
