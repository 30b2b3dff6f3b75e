schema: 1
summary: The delivery is on a non-blocking stream.
protocol: hazard-default-stream
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
expect: pass
