schema: 1
summary: An old driver, and ranks that see only their own GPU.
protocol: smcuda
topology: haswell-k80
place: [[0, 1], [0, 8]]
workload: exchange
size: [4040, 32769]
set:
  old_ipc_driver: true
  isolate_devices: [false, true]
  realloc: true
  iterations: 3
expect: pass
