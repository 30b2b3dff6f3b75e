schema: 1
summary: When a registration fails, GPUDirect falls back to the pipeline.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,1:0
workload: exchange
size: [8, 300000]
set:
  use_gpudirect: true
  faults: [1, 2]
expect: pass
