schema: 1
summary: The receiver waits for an event that the sender recorded after its kernel.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  producer: async
  producer_sync: event
  iterations: 5
expect: pass
