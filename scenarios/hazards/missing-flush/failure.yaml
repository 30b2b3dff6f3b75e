schema: 1
summary: The host releases a running kernel with no flush of the NIC's writes.
protocol: hazard-missing-flush
topology: two-gpu-ib
place: 0:0,1:0
workload: send
size: 1MiB
set:
  fixed: false
expect:
  kinds: [race]
  host: {verdict: any, kinds: [wrong-data]}
  cuda: {verdict: any, kinds: [wrong-data]}
