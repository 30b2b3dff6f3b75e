schema: 1
summary: The variable has to be set on every node.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,0:1,1:0,1:1
workload: ring
size: 1MiB
set:
  node1.CUDA_NIC_INTEROP: 0
expect:
  kinds: [bad-access]
  host: any
  cuda: any
