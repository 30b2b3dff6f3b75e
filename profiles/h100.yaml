version: 1
summary: H100 GPUs on PCIe 5 with NVLink 4, NDR InfiniBand
base: a100
measured:
  # github.com/stas00/ml-engineering, network/README.md
  nvlink_gbs: 20.9 # 376 over eighteen links
assumed:
  pcie_gbs: 48
  pcie_both_ways_gbs: 90
  h2d_gbs: 48
  d2h_gbs: 48
  socket_link_gbs: 22
  bridge_peer_gbs: 37
  socket_peer_gbs: 22
  d2d_gbs: 1300
  nic_gbs: 46
  nic_read_gpu_gbs: 46
