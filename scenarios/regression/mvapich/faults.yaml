schema: 1
summary: Any one allocation, mapping or registration fails.
protocol: mvapich
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: exchange
size: [16384, 131073, 524288]
set:
  faults: 1
  iterations: 2
expect: pass
