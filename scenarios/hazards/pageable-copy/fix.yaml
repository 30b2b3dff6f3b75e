schema: 1
summary: The receiver waits for the default stream after the copy.
protocol: hazard-pageable-copy
topology: two-gpu-ib
place: 0,0
workload: send
size: 32KiB
set:
  fixed: true
expect: pass
