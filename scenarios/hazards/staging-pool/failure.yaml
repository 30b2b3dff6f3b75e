schema: 1
summary: Both receives take their rank's only staging buffer, so neither send can start.
protocol: hazard-staging-pool
topology: two-gpu-ib
place: 0,1
workload: exchange
size: 1MiB
set:
  fixed: false
expect:
  kinds: [hang]
  host: {verdict: any, kinds: [hang]}
  cuda: {verdict: any, kinds: [hang]}
