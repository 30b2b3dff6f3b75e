version: 1
summary: DGX-1 with P100 GPUs and NVLink 1, EDR InfiniBand
base: haswell
measured:
  # The Tartan suite of Li et al.: github.com/uuudown/Tartan, microbenchmark/scale_up_p2p_packet
  nvlink_gbs: 18.49
  nvlink_us: 9.7
  socket_peer_gbs: 10.4 # staged by the driver
  socket_peer_us: 24
assumed:
  h2d_gbs: 11.5
  d2h_gbs: 12
  socket_link_gbs: 11
  d2d_gbs: 250
  nic_gbs: 11.7
  nic_read_gpu_gbs: 10
  nic_socket_gpu_gbs: 1
