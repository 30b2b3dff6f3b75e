schema: 1
summary: Without IPC nobody enters the set-up.
protocol: mvapich
topology: keeneland
place: 0,1,2
workload: init
set:
  ipc_setup: peers_only
  use_cuda_ipc: false
expect: pass
