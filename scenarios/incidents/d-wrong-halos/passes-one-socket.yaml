schema: 1
summary: On one socket the GPUs are peers, and halos this long go by IPC.
protocol: mvapich
topology: haswell-k80
place: 0,2
workload: exchange
size: [1705184, 3409120]
set:
  completion: last_chunk
expect: pass
