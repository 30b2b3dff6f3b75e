version: 1
summary: Two POWER8 with P100 GPUs, which reach the processor over NVLink 1
base: p100
measured:
  # The example output of p2pBandwidthLatencyTest in github.com/IBM/CAST
  nvlink_gbs: 17.65 # 35.3 over two links
  socket_peer_gbs: 22.5 # staged by the driver: 20 to 25
assumed:
  pcie_gbs: 35.3 # it stands for the NVLinks to the processor
  pcie_both_ways_gbs: 70.5
  h2d_gbs: 33
  d2h_gbs: 33
  bridge_peer_gbs: 35.3
  socket_link_gbs: 25
  memory_gbs: 100
  kernel_host_gbs: 28
