schema: 1
summary: With no IPC event, the get reads while the producing kernel still writes.
protocol: smcuda
topology: two-gpu-ib
place: 0,1
workload: allgather
size: 80000
set:
  producer: async
  producer_sync: none
  iterations: 5
expect:
  kinds: [race, wrong-data]
  host: any
  cuda: any
