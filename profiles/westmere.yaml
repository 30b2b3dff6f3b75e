version: 1
summary: Two Xeon X5650 with an I/O hub each, Fermi GPUs on PCIe 2, QDR InfiniBand
measured:
  # StarPU's bus samples of its machines mirage and idgraf, with CUDA 6:
  # github.com/starpu-runtime/starpu, tools/perfmodels/sampling/bus
  h2d_gbs: 6.02
  h2d_us: 10.2
  d2h_gbs: 6.52
  d2h_us: 11.4
  pcie_gbs: 6.63 # between GPUs on one switch
  switch_peer_us: 17.9
  bridge_peer_gbs: 5.30
  bridge_peer_us: 17.2
  socket_peer_gbs: 3.42 # staged by the driver: 3.07 one way and 3.83 back
  socket_peer_us: 25
  # Marc Hamilton's figures for an HP SL390s: 4.9 to a GPU on the other hub, and 4.34 from it
  socket_link_gbs: 4.6
assumed:
  d2d_gbs: 50
  d2d_us: 9
  pageable_h2d_gbs: 3.5
  pageable_d2h_gbs: 3
  pcie_both_ways_gbs: 11
  nvlink_gbs: 18
  nvlink_us: 10
  memory_gbs: 20
  cpu_copy_gbs: 5
  nic_gbs: 3.2
  nic_us: 1.5
  nic_read_gpu_gbs: 0.8 # as reported of Sandy Bridge
  nic_socket_gpu_gbs: 0.25 # as reported of Ivy Bridge
  kernel_us: 10
  kernel_host_gbs: 5
  stream_flag_us: 2
  enqueue_us: 3
  launch_us: 5
  event_us: 1
  notice_us: 3
  query_us: 0.5
  message_us: 0.4
  step_us: 0.3
  create_us: 5
  allocate_us: 100
  register_us: 200
  ipc_export_us: 2
  ipc_open_us: 270
  ipc_close_us: 100
  # As on Hopper:
  context_switch_us: 140
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
