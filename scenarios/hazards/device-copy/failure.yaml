schema: 1
summary: The receive completes while its blocking device-to-device copy is still queued.
protocol: hazard-device-copy
topology: two-gpu-ib
place: 0,0
workload: send
size: 1MiB
set:
  fixed: false
expect:
  kinds: [race]
  host: {verdict: any, kinds: [wrong-data]}
  cuda: {verdict: any, kinds: [wrong-data]}
