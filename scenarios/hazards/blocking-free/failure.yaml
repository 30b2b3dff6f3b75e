schema: 1
summary: A free between two launches waits for the first kernel, which waits for the second.
protocol: hazard-blocking-free
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: false
expect:
  kinds: [hang]
  host: {verdict: any, kinds: [hang]}
  cuda: {verdict: any, kinds: [hang]}
