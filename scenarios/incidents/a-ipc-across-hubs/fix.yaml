schema: 1
summary: The handshake turns IPC on between peers only, also when a rank chooses its GPU late.
protocol: smcuda
topology: dual-ioh
place: [[2, 0], [0, 1]]
workload: ramp
size: 64KiB
set:
  peer_check: handshake
  eager_limit: 64
  late_context: [false, true]
expect: pass
