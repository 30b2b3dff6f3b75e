schema: 1
summary: The network pipeline has no loopback tail.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [1705184, 3409120]
set:
  completion: last_chunk
  MV2_USE_SHARED_MEM: 0
expect: pass
