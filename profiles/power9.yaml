version: 1
summary: Two POWER9 with V100 GPUs, which reach the processor over NVLink 2
base: v100
measured:
  # The example output of p2pBandwidthLatencyTest in github.com/IBM/CAST
  nvlink_gbs: 22.95 # 68.5 to 69.2 over three links
  socket_peer_gbs: 29
assumed:
  pcie_gbs: 68.8 # it stands for the NVLinks to the processor
  pcie_both_ways_gbs: 136
  h2d_gbs: 65
  d2h_gbs: 65
  bridge_peer_gbs: 68.8
  socket_link_gbs: 32 # NCCL's planning value
  memory_gbs: 135
  kernel_host_gbs: 55
