schema: 1
summary: There is no network path, and the protocol says so.
protocol: smcuda
topology: two-gpu-ib
place: 0:0,1:0
workload: send
size: 8
expect: assertion
