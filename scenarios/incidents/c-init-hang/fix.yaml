schema: 1
summary: Every rank enters the set-up if any has a peer.
protocol: mvapich
topology: keeneland
place: [[0, 1, 2], [1, 0, 2], [0, 1]]
workload: init
set:
  ipc_setup: all_ranks
expect: pass
