schema: 1
summary: On two or four nodes the network pipeline hands the NIC memory that CUDA pinned.
protocol: mvapich
topology: two-gpu-ib
place: [["0:0", "0:1", "1:0", "1:1"], ["0:0", "0:1", "1:0", "1:1", "2:0", "2:1", "3:0", "3:1"]]
workload: ring
size: 1MiB
set:
  CUDA_NIC_INTEROP: 0
expect:
  kinds: [bad-access]
  host: any
  cuda: any
