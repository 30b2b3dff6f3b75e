schema: 1
summary: Two ranks may both send first while the sends are buffered.
protocol: smcuda
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: head-to-head
size: [0, 4040]
set:
  iterations: 3
expect: pass
