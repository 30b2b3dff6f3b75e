schema: 1
summary: Bus ids show that the GPUs differ, and the message is staged.
protocol: hazard-device-numbers
topology: dual-ioh
place: 0,2
workload: send
size: 64KiB
set:
  fixed: true
  isolate_devices: true
expect: pass
