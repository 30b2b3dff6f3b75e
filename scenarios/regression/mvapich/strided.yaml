schema: 1
summary: Layouts that differ between the ends, with blocks that straddle chunks.
protocol: mvapich
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: exchange
size: [16384, 131073, 524288]
set:
  stride: [0, 1000]
  recv_stride: 1400
  recv_block: [500, 700]
  recv_memory: [device, host]
  iterations: 2
expect: pass
