schema: 1
summary: With every chunk on one stream, the last does land last.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [1705184, 3409120]
set:
  completion: last_chunk
  MV2_USE_GPUDIRECT_LOOPBACK: 0
expect: pass
