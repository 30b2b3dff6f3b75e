schema: 1
summary: The message is staged through the host.
protocol: hazard-dropped-writes
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
  drop_peer_writes: true
expect: pass
