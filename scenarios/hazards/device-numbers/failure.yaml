schema: 1
summary: Both ranks are on device 0, so IPC is tried across I/O hubs.
protocol: hazard-device-numbers
topology: dual-ioh
place: 0,2
workload: send
size: 64KiB
set:
  fixed: false
  isolate_devices: true
expect:
  kinds: [api-error]
  code: 217
