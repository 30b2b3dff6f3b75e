schema: 1
summary: A receive completes when all of its chunks have landed.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [131073, 1705184, 3409120]
set:
  completion: all_chunks
expect: pass
