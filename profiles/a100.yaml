version: 1
summary: A100 GPUs on PCIe 4 with NVLink 3, HDR InfiniBand
base: v100
measured:
  # github.com/stas00/ml-engineering, network/README.md
  nvlink_gbs: 22.8 # 271 to 277 over twelve links
assumed:
  pcie_gbs: 24 # NCCL's planning value, as is the link between sockets
  socket_link_gbs: 16
  pcie_both_ways_gbs: 42
  h2d_gbs: 24
  d2h_gbs: 24
  bridge_peer_gbs: 20
  socket_peer_gbs: 16
  d2d_gbs: 650
  pageable_h2d_gbs: 10
  pageable_d2h_gbs: 10
  memory_gbs: 130
  cpu_copy_gbs: 12
  kernel_host_gbs: 20
  nic_gbs: 23
  nic_read_gpu_gbs: 23
  nic_socket_gpu_gbs: 11
