schema: 1
summary: The receiver follows the sender's choice of path.
protocol: hazard-layout-mismatch
topology: two-gpu-ib
place: 0,1
workload: send
size: 64KiB
set:
  fixed: true
  recv_block: 16KiB
  recv_stride: 32KiB
expect: pass
