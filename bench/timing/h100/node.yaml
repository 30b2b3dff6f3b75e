version: 1
summary: "Calibrated on NVIDIA H100 80GB HBM3 (CUDA device 0, driver API 13.0); assumed figures are those of h100"
measured:
  h2d_gbs: 46.31
  h2d_us: 8.352
  d2h_gbs: 52.33
  d2h_us: 6.875
  d2d_gbs: 1490
  d2d_us: 9.534
  pageable_h2d_gbs: 7.327
  pageable_d2h_gbs: 10.79
  pcie_gbs: 52.33
  pcie_both_ways_gbs: 69.8
  cpu_copy_gbs: 8.745
  kernel_us: 10.76
  kernel_host_gbs: 50.99
  stream_flag_us: 1.628
  enqueue_us: 1.653
  launch_us: 3.424
  event_us: 0.1871
  notice_us: 3.667
  query_us: 1.549
  message_us: 0.3052
  create_us: 0.126
  allocate_us: 36.45
  register_us: 38.69
  ipc_export_us: 0.106
  ipc_open_us: 36.9
  ipc_close_us: 25.81
  context_switch_us: 137.6
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
  inline_us: 6.192
  inline_gbs: 6.802
  inline_busy_bytes: 1024
  both_ways_us: 0.3764
  ipc_record_us: 0.9815
  ipc_wait_us: 1.734
  stream_record_us: 2.8
  time_slice_us: 2149
  cached_bytes: 1048576
  cpu_cached_gbs: 8.289
  h2d_cached_gbs: 18.79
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
# Warning: these figures are noisy, with their quartiles so far apart: inline_gbs 14%, ipc_wait_us 13%, cpu_cached_gbs 11%
# probe                   bytes  median (us) spread (%)
# cpu-copy-cached          4096         0.10          2
# cpu-copy-cached         32768         1.15          1
# cpu-copy-cached        131072         4.40          1
# cpu-copy-cached       1048576        35.82          2
# cpu-copy-after-cpu       4096         0.86          7
# cpu-copy-after-cpu      32768         5.57          1
# cpu-copy-after-cpu     131072        20.61          1
# cpu-copy-after-cpu    1048576        93.80          2
# cpu-copy-after-gpu       4096         0.34         10
# cpu-copy-after-gpu      32768         2.07          2
# cpu-copy-after-gpu     131072         9.19          1
# cpu-copy-after-gpu    1048576        46.03          4
# h2d                      4096         7.40          4
# h2d                     16384         9.65          7
# h2d                     24576        10.70         12
# h2d                     28672         8.90          3
# h2d                     32768         8.88          2
# h2d                     49152         9.12          3
# h2d                     65536         9.63          2
# h2d                    131072        11.19          2
# h2d                   1048576        31.29          2
# h2d-after-cpu            4096         8.43         12
# h2d-after-cpu           16384        11.85         12
# h2d-after-cpu           24576        14.32         13
# h2d-after-cpu           28672        12.38          1
# h2d-after-cpu           32768        13.19          1
# h2d-after-cpu           49152        15.79          1
# h2d-after-cpu           65536        16.04          1
# h2d-after-cpu          131072        18.95          1
# h2d-after-cpu         1048576        63.33          2
# h2d-after-kernel         4096       142.99          1
# h2d-after-kernel        16384       145.40          1
# h2d-after-kernel        24576       146.15          1
# h2d-after-kernel        28672         9.23          3
# h2d-after-kernel        32768         9.41          4
# h2d-after-kernel        49152         9.85          4
# h2d-after-kernel        65536        10.31          4
# h2d-after-kernel       131072        11.55          2
# h2d-after-kernel      1048576        31.89          3
# d2h                      4096         7.23          3
# d2h                     16384         7.23          2
# d2h                     24576         7.43          3
# d2h                     28672         7.97          8
# d2h                     32768         7.46          1
# d2h                     49152         7.78          1
# d2h                     65536         8.06          2
# d2h                    131072         9.30          1
# d2h                   1048576        26.29          1
# d2h-after-kernel         4096         7.45          5
# d2h-after-kernel        16384         7.67          4
# d2h-after-kernel        24576         7.87          4
# d2h-after-kernel        28672         7.84          5
# d2h-after-kernel        32768         7.97          4
# d2h-after-kernel        49152         8.28          3
# d2h-after-kernel        65536         8.48          6
# d2h-after-kernel       131072         9.72          5
# d2h-after-kernel      1048576        27.07          2
# h2d-window               4096        93.49          2
# h2d-window              32768       118.50          1
# h2d-window             131072       188.87          1
# h2d-window            1048576       820.27          1
# d2h-window               4096        62.59          4
# d2h-window              32768        72.66          1
# d2h-window             131072       130.83          1
# d2h-window            1048576       669.79          0
# both-windows             4096        95.91          2
# both-windows            32768       126.69          1
# both-windows           131072       237.39          1
# both-windows          1048576      1036.12          1
# out-and-back             4096        14.88          4
# out-and-back            32768        16.38          2
# out-and-back           131072        20.60          1
# out-and-back          1048576        58.08          1
# exchange                 4096       289.74         46
# exchange                32768        21.85          4
# exchange               131072        29.30          3
# exchange              1048576        91.06          2
