schema: 1
summary: The progress function polls the event.
protocol: hazard-unpolled-receive
topology: two-gpu-ib
place: 0,1
workload: send
size: 30001
set:
  fixed: true
expect: pass
