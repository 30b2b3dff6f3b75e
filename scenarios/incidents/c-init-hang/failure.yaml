schema: 1
summary: Rank 0 has no peer and skips IPC set-up, so ranks 1 and 2 poll for its segment for ever.
protocol: mvapich
topology: keeneland
place: 0,1,2
workload: init
set:
  ipc_setup: peers_only
expect: hang
