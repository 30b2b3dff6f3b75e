schema: 1
summary: IPC moves a message in one copy, however long.
protocol: smcuda
topology: two-gpu-ib
workload: send
size: [1GiB, 5GiB]
set:
  peer_check: none
  ipc_mode: [get, put]
expect: pass
