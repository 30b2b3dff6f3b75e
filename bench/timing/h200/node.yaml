version: 1
summary: "Calibrated on NVIDIA H200 (CUDA device 0, driver API 13.0); assumed figures are those of h100"
measured:
  h2d_gbs: 52.96
  h2d_us: 9.008
  d2h_gbs: 53.51
  d2h_us: 7.645
  d2d_gbs: 2082
  d2d_us: 10.97
  pageable_h2d_gbs: 6.932
  pageable_d2h_gbs: 10.28
  pcie_gbs: 53.51
  pcie_both_ways_gbs: 96.06
  cpu_copy_gbs: 4.864
  kernel_us: 12.16
  kernel_host_gbs: 51.02
  stream_flag_us: 1.606
  enqueue_us: 2.242
  launch_us: 4.519
  event_us: 0.3343
  notice_us: 4.034
  query_us: 1.821
  message_us: 0.2694
  create_us: 0.2085
  allocate_us: 47.56
  register_us: 48.51
  ipc_export_us: 0.127
  ipc_open_us: 49.31
  ipc_close_us: 33.9
  context_switch_us: 136.3
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
  inline_us: 6.776
  inline_gbs: 7.597
  inline_busy_bytes: 1024
  both_ways_us: 1.015
  ipc_record_us: 1.123
  ipc_wait_us: 2.021
  stream_record_us: 2.917
  time_slice_us: 2159
  cached_bytes: 1048576
  cpu_cached_gbs: 8.853
  h2d_cached_gbs: 19.2
assumed:
  switch_peer_us: 11
  bridge_peer_gbs: 37
  bridge_peer_us: 11.3
  socket_link_gbs: 22
  socket_peer_gbs: 22
  socket_peer_us: 24
  nvlink_gbs: 20.9
  nvlink_us: 9.7
  memory_gbs: 130
  nic_gbs: 46
  nic_us: 1.3
  nic_read_gpu_gbs: 46
  nic_socket_gpu_gbs: 11
  step_us: 0.5
# Warning: these figures are noisy, with their quartiles so far apart: pageable_h2d_gbs 24%, pageable_d2h_gbs 30%, kernel_host_gbs 10%, launch_us 12%, event_us 33%, inline_gbs 10%, ipc_wait_us 21%, cpu_cached_gbs 17%, h2d_cached_gbs 13%
# probe                   bytes  median (us) spread (%)
# cpu-copy-cached          4096         0.09          2
# cpu-copy-cached         32768         0.99          3
# cpu-copy-cached        131072         3.83          3
# cpu-copy-cached       1048576        36.01         12
# cpu-copy-after-cpu       4096         0.82          6
# cpu-copy-after-cpu      32768         3.34          4
# cpu-copy-after-cpu     131072        10.40          3
# cpu-copy-after-cpu    1048576        84.32          6
# cpu-copy-after-gpu       4096         0.26          4
# cpu-copy-after-gpu      32768         1.45          3
# cpu-copy-after-gpu     131072         6.94          1
# cpu-copy-after-gpu    1048576        46.84          1
# h2d                      4096         7.08          3
# h2d                     16384         8.70          5
# h2d                     24576         9.61          5
# h2d                     28672         8.43          2
# h2d                     32768         8.51          2
# h2d                     49152         9.03          2
# h2d                     65536         9.18          3
# h2d                    131072        10.21          2
# h2d                   1048576        27.57          1
# h2d-after-cpu            4096         7.40          4
# h2d-after-cpu           16384        10.41         20
# h2d-after-cpu           24576        12.03         13
# h2d-after-cpu           28672        11.65          1
# h2d-after-cpu           32768        12.36          3
# h2d-after-cpu           49152        14.34          1
# h2d-after-cpu           65536        14.83          1
# h2d-after-cpu          131072        17.72          1
# h2d-after-cpu         1048576        58.06          1
# h2d-after-kernel         4096       143.18          0
# h2d-after-kernel        16384       145.34          1
# h2d-after-kernel        24576       145.88          1
# h2d-after-kernel        28672         8.63          2
# h2d-after-kernel        32768         8.62          2
# h2d-after-kernel        49152         9.08          2
# h2d-after-kernel        65536         9.44          2
# h2d-after-kernel       131072        10.58          2
# h2d-after-kernel      1048576        27.34          1
# d2h                      4096         6.82          3
# d2h                     16384         6.95          2
# d2h                     24576         7.10          2
# d2h                     28672         7.07          2
# d2h                     32768         7.19          2
# d2h                     49152         7.44          2
# d2h                     65536         7.81          2
# d2h                    131072         8.94          1
# d2h                   1048576        25.99          1
# d2h-after-kernel         4096         6.88          3
# d2h-after-kernel        16384         6.96          3
# d2h-after-kernel        24576         7.19          2
# d2h-after-kernel        28672         7.15          2
# d2h-after-kernel        32768         7.20          3
# d2h-after-kernel        49152         7.67          2
# d2h-after-kernel        65536         7.91          2
# d2h-after-kernel       131072         9.06          2
# d2h-after-kernel      1048576        26.01          1
# h2d-window               4096        95.14          2
# h2d-window              32768       113.86          1
# h2d-window             131072       175.42          2
# h2d-window            1048576       709.20          1
# d2h-window               4096        55.98          1
# d2h-window              32768        76.91          1
# d2h-window             131072       131.88          0
# d2h-window            1048576       667.66          0
# both-windows             4096        93.27          2
# both-windows            32768       117.00          1
# both-windows           131072       208.63          1
# both-windows          1048576       792.39          1
# out-and-back             4096        14.64          4
# out-and-back            32768        16.03          2
# out-and-back           131072        19.65          2
# out-and-back          1048576        54.26          1
# exchange                 4096       156.74         87
# exchange                32768        20.52          1
# exchange               131072        25.92          2
# exchange              1048576        82.23          2
