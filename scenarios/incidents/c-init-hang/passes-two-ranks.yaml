schema: 1
summary: Two ranks agree, whether they are peers or not.
protocol: mvapich
topology: keeneland
place: [[0, 1], [1, 2]]
workload: init
set:
  ipc_setup: peers_only
expect: pass
