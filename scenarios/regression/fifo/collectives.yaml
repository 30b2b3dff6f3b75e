schema: 1
summary: Three ranks, of which two are peers.
protocol: fifo
topology: haswell-k80
place: 0,1,8
workload: [self, ring, halo, bcast, allgather, alltoall, gather-any]
size: [8, 1048577]
expect: pass
