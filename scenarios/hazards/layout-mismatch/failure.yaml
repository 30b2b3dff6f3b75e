schema: 1
summary: A strided receive waits for packed data, while its contiguous send waits to be read.
protocol: hazard-layout-mismatch
topology: two-gpu-ib
place: 0,1
workload: send
size: 64KiB
set:
  fixed: false
  recv_block: 16KiB
  recv_stride: 32KiB
expect:
  kinds: [hang]
