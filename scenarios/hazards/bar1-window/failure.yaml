schema: 1
summary: Three buffers of 96 MiB are registered at once, in a window of 256 MiB.
protocol: hazard-bar1-window
topology: two-gpu-ib
place: 0:0,1:0
workload: bandwidth
size: 96MiB
set:
  fixed: false
  window: 3
  net_chunk_size: 48MiB
expect:
  kinds: [exhausted]
