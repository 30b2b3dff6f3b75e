schema: 1
summary: Several windows each way are too many orders to cover, so these are random.
protocol: fifo
topology: two-gpu-ib
place: 0,0
workload: exchange
size: 5000
set:
  chunk_size: 1000
  slots: 2
  hw_queues: 1
expect:
  verdict: incomplete
  host: pass
  cuda: pass
search: random
max-states: 20000
