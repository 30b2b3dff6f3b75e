version: 1
summary: H100 GPUs on PCIe 5 with NVLink 4, NDR InfiniBand
base: a100
measured:
  # github.com/stas00/ml-engineering, network/README.md
  nvlink_gbs: 20.9 # 376 over eighteen links
  # `causeway calibrate` on one H100 80GB HBM3 in a virtual machine, with driver 580
  h2d_gbs: 44.34
  h2d_us: 8.719
  d2h_gbs: 40.38
  d2h_us: 6.769
  d2d_gbs: 1506
  d2d_us: 10.59
  pageable_h2d_gbs: 5.118
  pageable_d2h_gbs: 9.989
  pcie_gbs: 44.34
  pcie_both_ways_gbs: 54.67
  cpu_copy_gbs: 6.298
  kernel_us: 11.99
  kernel_host_gbs: 46.48
  stream_flag_us: 1.672
  enqueue_us: 1.562
  launch_us: 3.664
  event_us: 0.2844
  notice_us: 3.862
  query_us: 1.443
  message_us: 0.299
  create_us: 0.1305
  allocate_us: 37.92
  register_us: 39.93
  ipc_export_us: 0.106
  ipc_open_us: 39.73
  ipc_close_us: 27.99
  context_switch_us: 139.3
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
assumed:
  socket_link_gbs: 22 # NCCL's planning value for Sapphire Rapids
  bridge_peer_gbs: 37
  socket_peer_gbs: 22
  nic_gbs: 46
  nic_read_gpu_gbs: 46
  # As on an H200 in a like machine:
  step_us: 0.9 # between the driver's calls in traces of pipelines, with queries that find nothing
  jitter_percent: 40 # of the time to queue a copy, in those traces
  inline_us: 6.4
  inline_gbs: 7.5
  both_ways_us: 1.2
  cached_bytes: 1048576
  cpu_cached_gbs: 7.5
  h2d_cached_gbs: 20
