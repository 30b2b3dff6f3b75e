version: 1
summary: "Calibrated on NVIDIA H200 (CUDA device 0, driver API 13.0); assumed figures are those of h100"
measured:
  h2d_gbs: 39.97
  h2d_us: 8.785
  d2h_gbs: 45.78
  d2h_us: 7.332
  d2d_gbs: 2116
  d2d_us: 11.04
  pageable_h2d_gbs: 4.388
  pageable_d2h_gbs: 11.51
  pcie_gbs: 45.78
  pcie_both_ways_gbs: 94.06
  cpu_copy_gbs: 4.2
  kernel_us: 12.23
  kernel_host_gbs: 45.35
  stream_flag_us: 1.593
  enqueue_us: 2.255
  launch_us: 4.544
  event_us: 0.3704
  notice_us: 3.916
  query_us: 1.753
  message_us: 0.2062
  create_us: 0.1785
  allocate_us: 39.72
  register_us: 43.91
  ipc_export_us: 0.118
  ipc_open_us: 61.01
  ipc_close_us: 36.73
  context_switch_us: 139
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
  inline_us: 6.566
  inline_gbs: 7.728
  inline_busy_bytes: 1024
  both_ways_us: 1.005
  ipc_record_us: 1.115
  ipc_wait_us: 2.37
  stream_record_us: 2.901
  time_slice_us: 2157
  cached_bytes: 1048576
  cpu_cached_gbs: 9.062
  h2d_cached_gbs: 19.25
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
  step_us: 0.9
  jitter_percent: 40
# Warning: these figures are noisy, with their quartiles so far apart: d2h_gbs 24%, d2d_gbs 11%, pageable_h2d_gbs 18%, pageable_d2h_gbs 17%, cpu_copy_gbs 10%, kernel_host_gbs 10%, enqueue_us 13%, launch_us 11%, event_us 41%, ipc_open_us 11%, ipc_close_us 11%, inline_gbs 27%, ipc_record_us 17%, ipc_wait_us 35%, cpu_cached_gbs 12%
# probe                   bytes  median (us) spread (%)
# cpu-copy-cached          4096         0.13         11
# cpu-copy-cached         32768         1.29          7
# cpu-copy-cached        131072         5.01          5
# cpu-copy-cached       1048576        50.04         16
# cpu-copy-after-cpu       4096         0.79         41
# cpu-copy-after-cpu      32768         3.46          6
# cpu-copy-after-cpu     131072        10.46         14
# cpu-copy-after-cpu    1048576        68.58         12
# cpu-copy-after-gpu       4096         0.27          6
# cpu-copy-after-gpu      32768         1.66          3
# cpu-copy-after-gpu     131072         6.59          8
# cpu-copy-after-gpu    1048576        69.74         20
# h2d                      4096         7.91          9
# h2d                     16384         9.42          4
# h2d                     24576        10.89          6
# h2d                     28672         8.97          2
# h2d                     32768         9.04          3
# h2d                     49152         9.51          3
# h2d                     65536         9.77          2
# h2d                    131072        11.01          3
# h2d                   1048576        27.90          2
# h2d-after-cpu            4096         8.52          9
# h2d-after-cpu           16384        11.97          8
# h2d-after-cpu           24576        13.71          9
# h2d-after-cpu           28672        10.58          1
# h2d-after-cpu           32768        11.09          1
# h2d-after-cpu           49152        11.89          9
# h2d-after-cpu           65536        12.52          2
# h2d-after-cpu          131072        15.46          1
# h2d-after-cpu         1048576        63.42          6
# h2d-after-kernel         4096       144.12          1
# h2d-after-kernel        16384       147.37          1
# h2d-after-kernel        24576       146.89          1
# h2d-after-kernel        28672         8.91          4
# h2d-after-kernel        32768         9.02          4
# h2d-after-kernel        49152         9.35          2
# h2d-after-kernel        65536         9.86          3
# h2d-after-kernel       131072        11.89          5
# h2d-after-kernel      1048576        28.22          3
# d2h                      4096         6.85          2
# d2h                     16384         7.00          2
# d2h                     24576         7.16          3
# d2h                     28672         7.18          2
# d2h                     32768         7.26          3
# d2h                     49152         7.45          1
# d2h                     65536         7.83          1
# d2h                    131072         8.93          1
# d2h                   1048576        25.87          1
# d2h-after-kernel         4096         6.84          1
# d2h-after-kernel        16384         6.79          3
# d2h-after-kernel        24576         7.02          2
# d2h-after-kernel        28672         7.90         18
# d2h-after-kernel        32768         8.00          2
# d2h-after-kernel        49152         8.43          2
# d2h-after-kernel        65536         8.72          1
# d2h-after-kernel       131072         9.72          2
# d2h-after-kernel      1048576        27.05          3
# h2d-window               4096        99.36          5
# h2d-window              32768       120.52          5
# h2d-window             131072       185.04          5
# h2d-window            1048576       762.30          5
# d2h-window               4096        66.28         45
# d2h-window              32768        74.92          1
# d2h-window             131072       128.61          0
# d2h-window            1048576       672.71          0
# both-windows             4096        99.07         14
# both-windows            32768       118.23          1
# both-windows           131072       210.54          1
# both-windows          1048576       788.73          1
# out-and-back             4096        16.73          5
# out-and-back            32768        17.95          2
# out-and-back           131072        21.62          2
# out-and-back          1048576        55.92          1
# exchange                 4096       289.76          0
# exchange                32768        20.89          3
# exchange               131072        26.36          2
# exchange              1048576        83.30          1
