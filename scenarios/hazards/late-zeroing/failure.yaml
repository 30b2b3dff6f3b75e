schema: 1
summary: A slow rank zeroes its flags after a quick one has signalled.
protocol: hazard-late-zeroing
topology: two-gpu-ib
place: 0,1
workload: init
set:
  fixed: false
expect:
  kinds: [hang]
  host: {verdict: any, kinds: [hang]}
  cuda: {verdict: any, kinds: [hang]}
