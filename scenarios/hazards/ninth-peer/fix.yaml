schema: 1
summary: Access is enabled only to the GPU that sends.
protocol: hazard-ninth-peer
topology: haswell-k80
place: 0,1
workload: send
size: 1MiB
set:
  fixed: true
  peer_access: all
expect: pass
