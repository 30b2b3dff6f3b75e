version: 1
summary: Two Haswell Xeons, Kepler GPUs on PCIe 3, FDR InfiniBand
base: westmere
measured:
  # StarPU's bus samples of its machine sirocco, which has K40m GPUs:
  # github.com/starpu-runtime/starpu, tools/perfmodels/sampling/bus
  h2d_gbs: 10.52
  h2d_us: 10
  d2h_gbs: 10.52
  d2h_us: 10.4
  bridge_peer_gbs: 10.24
  bridge_peer_us: 11.3
  socket_peer_gbs: 8.1 # staged by the driver: 7.63 to 8.54
  socket_peer_us: 23.4
assumed:
  pcie_gbs: 12 # NCCL's planning value
  pcie_both_ways_gbs: 20
  switch_peer_us: 11
  socket_link_gbs: 9
  d2d_gbs: 85
  pageable_h2d_gbs: 6
  pageable_d2h_gbs: 6
  memory_gbs: 55
  cpu_copy_gbs: 8
  kernel_host_gbs: 9
  nic_gbs: 6.1
  nic_us: 1.3
  nic_read_gpu_gbs: 3
