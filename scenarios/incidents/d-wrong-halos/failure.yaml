schema: 1
summary: The halos for LY 8192 and 16384 end in 1248 bytes, which overtake the rest by loopback.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [1705184, 3409120]
set:
  completion: last_chunk
expect:
  kinds: [race, wrong-data]
  host: any
  cuda: any
