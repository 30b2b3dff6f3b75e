schema: 1
summary: The delivery waits for a kernel on a blocking stream, which waits for the delivery.
protocol: hazard-default-stream
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: false
expect:
  kinds: [hang]
