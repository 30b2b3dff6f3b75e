schema: 1
summary: The advice that was given, on every node.
protocol: mvapich
topology: two-gpu-ib
place: [["0:0", "0:1", "1:0", "1:1"], ["0:0", "0:1", "1:0", "1:1", "2:0", "2:1", "3:0", "3:1"]]
workload: ring
size: 1MiB
set:
  CUDA_NIC_INTEROP: 1
expect: pass
