schema: 1
summary: One rank writes 2 to a counter before the other has seen 1.
protocol: hazard-barrier-counters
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
