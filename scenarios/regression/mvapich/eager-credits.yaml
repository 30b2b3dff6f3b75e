schema: 1
summary: Enough eager sends to go round the ring, whether or not its credits are back.
protocol: mvapich
topology: two-gpu-ib
place: [["0:0", "0:1"], ["0:0", "1:0"]]
workload: send
size: 1MiB
set:
  eager_limit: 1MiB
  iterations: 66
expect: pass
