schema: 1
summary: An MPI barrier orders hosts and not streams, so it does not help.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  producer: async
  producer_sync: none
  iterations: 5
  barrier: true
expect:
  kinds: [race, wrong-data]
  host: any
  cuda: any
