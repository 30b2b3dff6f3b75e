schema: 1
summary: The receive completes while its copy from pageable memory is only staged.
protocol: hazard-pageable-copy
topology: two-gpu-ib
place: 0,0
workload: send
size: 32KiB
set:
  fixed: false
expect:
  kinds: [race]
  host: {verdict: any, kinds: [wrong-data]}
  cuda: {verdict: any, kinds: [wrong-data]}
