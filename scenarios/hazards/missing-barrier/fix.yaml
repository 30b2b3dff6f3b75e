schema: 1
summary: A releasing store publishes the entry.
protocol: hazard-missing-barrier
topology: two-gpu-ib
place: 0,1
workload: send
size: 256
set:
  fixed: true
  send_memory: host
  recv_memory: host
expect: pass
