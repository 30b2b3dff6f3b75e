schema: 1
summary: The put succeeds, and its bytes never reach the peer.
protocol: hazard-dropped-writes
topology: two-gpu-ib
place: 0,1
workload: send
size: 1MiB
set:
  fixed: false
  drop_peer_writes: true
expect:
  kinds: [wrong-data]
