schema: 1
summary: A message that does not fit in BAR1 takes the pipeline.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,1:0
workload: exchange
size: 2MiB
set:
  use_gpudirect: true
  bar1_size: 1MiB
expect: pass
