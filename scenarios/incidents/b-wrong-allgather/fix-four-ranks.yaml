schema: 1
summary: Both fixes hold among four peers, whose twelve handshakes all cross.
protocol: smcuda
topology: dgx1-v100
place: 0,1,2,3
workload: allgather
size: 80000
set:
  producer: async
  iterations: 5
  realloc: true
max-states: 50000
expect: pass
