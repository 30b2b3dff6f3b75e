schema: 1
summary: The flags are zero before their handles are exchanged.
protocol: hazard-late-zeroing
topology: two-gpu-ib
place: 0,1
workload: init
set:
  fixed: true
expect: pass
