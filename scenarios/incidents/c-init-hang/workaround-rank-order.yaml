schema: 1
summary: Three ranks start if the lone GPU is not rank 0's.
protocol: mvapich
topology: keeneland
place: [[1, 0, 2], [1, 2, 0]]
workload: init
set:
  ipc_setup: peers_only
expect: pass
