schema: 1
summary: More sends outstanding than a connection has slots.
protocol: smcuda
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: bandwidth
size: 40000
set:
  window: 16
expect: pass
