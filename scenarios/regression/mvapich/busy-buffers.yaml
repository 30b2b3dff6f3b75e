schema: 1
summary: Buffers that a kernel still writes, and that are freed between rounds.
protocol: mvapich
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: [exchange, allgather]
size: [16384, 131073, 524288]
set:
  producer: async
  realloc: [false, true]
  barrier: [false, true]
  iterations: 3
expect: pass
