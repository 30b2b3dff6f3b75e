schema: 1
summary: A slot that was returned at issue is filled again while it is being copied out.
protocol: hazard-double-return
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: false
expect:
  kinds: [race, hang]
  host: {verdict: any, kinds: [wrong-data, hang]}
  cuda: {verdict: any, kinds: [wrong-data, hang]}
