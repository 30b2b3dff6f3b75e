schema: 1
summary: A slot is returned once, when its copy has completed.
protocol: hazard-double-return
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
expect: pass
