schema: 1
summary: Blocking streams do not order the NIC, so the receive still completes early.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [1705184, 3409120]
set:
  completion: last_chunk
  MV2_CUDA_NONBLOCKING_STREAMS: 0
expect:
  kinds: [race, wrong-data]
  host: any
  cuda: any
