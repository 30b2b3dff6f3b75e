schema: 1
summary: A host receive buffer is declined to the staged path, whose stream is ordered.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  producer: async
  producer_sync: none
  iterations: 5
  recv_memory: host
expect: pass
