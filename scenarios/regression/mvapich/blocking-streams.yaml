schema: 1
summary: Blocking streams order the pipelines after the producer by themselves.
protocol: mvapich
topology: two-gpu-ib
place: [["0:0", "0:1"], ["0:0", "1:0"]]
workload: exchange
size: 131073
set:
  nonblocking_streams: false
  producer: async
  iterations: 2
expect: pass
