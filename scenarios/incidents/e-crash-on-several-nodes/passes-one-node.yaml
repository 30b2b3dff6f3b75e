schema: 1
summary: Within a node the NIC touches no pinned memory, not even for a loopback tail.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,0:1
workload: ring
size: [131073, 1MiB]
set:
  CUDA_NIC_INTEROP: 0
expect: pass
