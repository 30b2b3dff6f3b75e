schema: 1
summary: One byte above the limit the copy is asynchronous, and nothing polls its event.
protocol: hazard-unpolled-receive
topology: two-gpu-ib
place: 0,1
workload: send
size: 30001
set:
  fixed: false
expect:
  kinds: [hang]
