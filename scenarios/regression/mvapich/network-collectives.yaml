schema: 1
summary: Two ranks on one node and a third on another.
protocol: mvapich
topology: two-gpu-ib
place: 0:0,0:1,1:0
workload: [self, ring, halo, bcast, allgather, alltoall, gather-any]
size: [8, 524288]
expect: pass
