schema: 1
summary: One buffer takes the place of two, and only one of their mappings is closed.
protocol: hazard-overlapping-mappings
topology: two-gpu-ib
place: 0,1
workload: merge_buffers.c
size: 4MiB
set:
  fixed: false
  old_ipc_driver: true
expect:
  kinds: [api-error]
  code: 208
  host: {verdict: any, kinds: [api-error]}
  cuda: {verdict: any, kinds: [api-error]}
