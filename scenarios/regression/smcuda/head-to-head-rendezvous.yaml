schema: 1
summary: Two ranks that both send first deadlock once sends wait for their receives.
protocol: smcuda
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: head-to-head
size: 4041
expect: hang
