schema: 1
summary: One stream carries both directions.
protocol: pipeline
topology: haswell-k80
place: 0,1,2
workload: ring
size: 512KiB
set:
  shared_stream: true
  slots: [1, 2]
expect: pass
