schema: 1
summary: Every mapping that the new buffer overlaps is closed before it opens.
protocol: hazard-overlapping-mappings
topology: two-gpu-ib
place: 0,1
workload: merge_buffers.c
size: 4MiB
set:
  fixed: true
  old_ipc_driver: true
expect: pass
