schema: 1
summary: Eager messages cross the network in memory that is not pinned.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,0:1,1:0,1:1
workload: ring
size: 16KiB
set:
  CUDA_NIC_INTEROP: 0
expect: pass
