schema: 1
summary: Every mix of memory kinds.
protocol: mvapich
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: exchange
size: [16384, 131073, 524288]
set:
  send_memory: [device, host, pinned]
  recv_memory: [device, host, pinned]
  iterations: 2
expect: pass
