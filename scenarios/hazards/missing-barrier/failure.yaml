schema: 1
summary: A relaxed store publishes the entry, so nothing orders its bytes before the read.
protocol: hazard-missing-barrier
topology: two-gpu-ib
place: 0,1
workload: send
size: 256
set:
  fixed: false
  send_memory: host
  recv_memory: host
expect:
  kinds: [race]
  host: {verdict: any, kinds: [wrong-data]}
  cuda: {verdict: any, kinds: [wrong-data]}
