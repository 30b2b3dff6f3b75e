schema: 1
summary: 64 of the longest eager sends outstanding at once.
protocol: smcuda
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: bandwidth
size: 4040
set:
  window: 64
expect: pass
