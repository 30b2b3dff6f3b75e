schema: 1
summary: Short and long sends between peers, across I/O hubs, and on one GPU.
protocol: ../my_protocol.c
topology: dual-ioh
place: ["0,1", "0,2", "0,0"]
workload: exchange
size: [0, 16, 64KiB]
expect: pass
