schema: 1
summary: A kernel is still writing the send buffer, and each round allocates it again.
protocol: ../my_protocol.c
topology: dual-ioh
place: 0,1
workload: send
size: 1MiB
set:
  producer: async
  iterations: 2
  realloc: true
expect: pass
