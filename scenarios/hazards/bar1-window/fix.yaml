schema: 1
summary: The message that does not fit is staged through the host.
protocol: hazard-bar1-window
topology: two-gpu-ib
place: 0:0,1:0
workload: bandwidth
size: 96MiB
set:
  fixed: true
  window: 3
  net_chunk_size: 48MiB
expect: pass
