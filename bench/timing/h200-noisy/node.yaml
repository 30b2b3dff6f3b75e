version: 1
summary: "Calibrated on NVIDIA H200 (CUDA device 0, driver API 13.0); assumed figures are those of h100"
measured:
  h2d_gbs: 38.52
  h2d_us: 9.585
  d2h_gbs: 33.16
  d2h_us: 7.524
  d2d_gbs: 2053
  d2d_us: 12.56
  pageable_h2d_gbs: 3.487
  pageable_d2h_gbs: 8.396
  pcie_gbs: 38.52
  pcie_both_ways_gbs: 80.98
  cpu_copy_gbs: 3.252
  kernel_us: 12.9
  kernel_host_gbs: 35.43
  stream_flag_us: 1.638
  enqueue_us: 2.514
  launch_us: 5.174
  event_us: 0.3626
  notice_us: 4.091
  query_us: 1.832
  message_us: 0.2785
  create_us: 0.176
  allocate_us: 39.82
  register_us: 37.85
  ipc_export_us: 0.11
  ipc_open_us: 75.08
  ipc_close_us: 47.19
  context_switch_us: 139
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
  inline_us: 7.089
  inline_gbs: 5.881
  inline_busy_bytes: 1024
  both_ways_us: 1.359
  time_slice_us: 2176
  cached_bytes: 1048576
  cpu_cached_gbs: 6.805
  h2d_cached_gbs: 17.96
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
# Warning: these figures are noisy, with their quartiles so far apart: h2d_gbs 11%, d2d_gbs 10%, pageable_h2d_gbs 12%, pcie_both_ways_gbs 11%, cpu_copy_gbs 15%, kernel_host_gbs 13%, enqueue_us 14%, launch_us 10%, event_us 66%, allocate_us 29%, register_us 15%, context_switch_us 13%, inline_gbs 24%, cpu_cached_gbs 20%
# probe                   bytes  median (us) spread (%)
# cpu-copy-cached          4096         0.12         17
# cpu-copy-cached         32768         1.22         30
# cpu-copy-cached        131072         5.49         29
# cpu-copy-cached       1048576        80.74         53
# cpu-copy-after-cpu       4096         0.82         27
# cpu-copy-after-cpu      32768         3.95         49
# cpu-copy-after-cpu     131072        10.86         16
# cpu-copy-after-cpu    1048576       103.30         42
# cpu-copy-after-gpu       4096         0.30         31
# cpu-copy-after-gpu      32768         1.69          8
# cpu-copy-after-gpu     131072         6.41          2
# cpu-copy-after-gpu    1048576        57.13          5
# h2d                      4096         8.68         10
# h2d                     16384        11.29          8
# h2d                     24576        13.14          7
# h2d                     28672         9.36          4
# h2d                     32768         9.46          5
# h2d                     49152        10.66         10
# h2d                     65536        10.80          6
# h2d                    131072        12.55          8
# h2d                   1048576        29.79          4
# h2d-after-cpu            4096        10.13          9
# h2d-after-cpu           16384        14.91         13
# h2d-after-cpu           24576        17.16         13
# h2d-after-cpu           28672        11.53          6
# h2d-after-cpu           32768        11.85          4
# h2d-after-cpu           49152        12.50          2
# h2d-after-cpu           65536        13.89         11
# h2d-after-cpu          131072        16.74         12
# h2d-after-cpu         1048576        65.38          2
# h2d-after-kernel         4096       145.87          2
# h2d-after-kernel        16384       148.26          1
# h2d-after-kernel        24576       151.43          4
# h2d-after-kernel        28672        10.39          5
# h2d-after-kernel        32768        10.93          7
# h2d-after-kernel        49152        11.98          7
# h2d-after-kernel        65536        12.17          9
# h2d-after-kernel       131072        13.28          5
# h2d-after-kernel      1048576        40.60         11
# d2h                      4096         7.63          7
# d2h                     16384         7.67          4
# d2h                     24576         8.14          7
# d2h                     28672         8.15          3
# d2h                     32768         7.54          8
# d2h                     49152         7.77          9
# d2h                     65536         9.31          4
# d2h                    131072        10.53          3
# d2h                   1048576        28.41          1
# d2h-after-kernel         4096         8.53          3
# d2h-after-kernel        16384         8.66          2
# d2h-after-kernel        24576         8.65          4
# d2h-after-kernel        28672         8.84          7
# d2h-after-kernel        32768         8.73          3
# d2h-after-kernel        49152         7.78         15
# d2h-after-kernel        65536         9.00          3
# d2h-after-kernel       131072        10.26          3
# d2h-after-kernel      1048576        27.25          2
# h2d-window               4096       105.85          4
# h2d-window              32768       131.21         10
# h2d-window             131072       202.37          5
# h2d-window            1048576      1010.03         11
# d2h-window               4096        89.09          6
# d2h-window              32768        87.23          3
# d2h-window             131072       129.79          2
# d2h-window            1048576       672.31          1
# both-windows             4096        99.97         14
# both-windows            32768       115.37          1
# both-windows           131072       225.65          3
# both-windows          1048576       789.04          5
# out-and-back             4096        16.92          6
# out-and-back            32768        18.15          3
# out-and-back           131072        21.83          3
# out-and-back          1048576        60.63          5
# exchange                 4096       291.62         46
# exchange                32768        24.20         14
# exchange               131072        30.57          5
# exchange              1048576        89.83          5
