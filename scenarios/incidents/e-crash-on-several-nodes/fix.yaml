schema: 1
summary: GPUDirect RDMA needs no host buffer that CUDA and the NIC share.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,0:1,1:0,1:1
workload: ring
size: 1MiB
set:
  CUDA_NIC_INTEROP: 0
  use_gpudirect: true
expect: pass
