version: 1
summary: "Calibrated on NVIDIA H100 80GB HBM3 (CUDA device 0, driver API 13.0); assumed figures are those of h100"
measured:
  h2d_gbs: 40.04
  h2d_us: 8.269
  d2h_gbs: 45.93
  d2h_us: 6.873
  d2d_gbs: 1490
  d2d_us: 9.762
  pageable_h2d_gbs: 6.487
  pageable_d2h_gbs: 9.74
  pcie_gbs: 45.93
  pcie_both_ways_gbs: 63.05
  cpu_copy_gbs: 7.487
  kernel_us: 11.17
  kernel_host_gbs: 50.92
  stream_flag_us: 1.569
  enqueue_us: 1.719
  launch_us: 3.544
  event_us: 0.2259
  notice_us: 3.866
  query_us: 1.703
  message_us: 0.255
  create_us: 0.1285
  allocate_us: 37.62
  register_us: 40.59
  ipc_export_us: 0.105
  ipc_open_us: 38.58
  ipc_close_us: 27.07
  context_switch_us: 137.5
  inline_h2d_bytes: 24576
  inline_d2h_bytes: 0
  inline_us: 6.246
  inline_gbs: 6.762
  inline_busy_bytes: 1024
  both_ways_us: 0.3523
  ipc_record_us: 0.9315
  ipc_wait_us: 1.631
  stream_record_us: 3.051
  time_slice_us: 2161
  cached_bytes: 1048576
  cpu_cached_gbs: 7.692
  h2d_cached_gbs: 17.8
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
# Warning: these figures are noisy, with their quartiles so far apart: inline_gbs 12%, ipc_wait_us 12%, cpu_cached_gbs 11%
# probe                   bytes  median (us) spread (%)
# cpu-copy-cached          4096         0.15         22
# cpu-copy-cached         32768         1.53         14
# cpu-copy-cached        131072         5.75          5
# cpu-copy-cached       1048576        62.58          8
# cpu-copy-after-cpu       4096         0.88          5
# cpu-copy-after-cpu      32768         4.70          3
# cpu-copy-after-cpu     131072        18.94          1
# cpu-copy-after-cpu    1048576        93.89          6
# cpu-copy-after-gpu       4096         0.34          8
# cpu-copy-after-gpu      32768         2.15          2
# cpu-copy-after-gpu     131072         9.34          1
# cpu-copy-after-gpu    1048576        48.43          2
# h2d                      4096         7.57          5
# h2d                     16384         9.71          8
# h2d                     24576        10.72          9
# h2d                     28672         9.03          2
# h2d                     32768         9.04          3
# h2d                     49152         9.25          2
# h2d                     65536         9.88          2
# h2d                    131072        11.43          2
# h2d                   1048576        31.80          2
# h2d-after-cpu            4096         8.41         11
# h2d-after-cpu           16384        12.50          9
# h2d-after-cpu           24576        13.78         12
# h2d-after-cpu           28672        12.62          1
# h2d-after-cpu           32768        13.43          1
# h2d-after-cpu           49152        16.09          1
# h2d-after-cpu           65536        16.64          1
# h2d-after-cpu          131072        20.34          1
# h2d-after-cpu         1048576        66.35          1
# h2d-after-kernel         4096       142.80          1
# h2d-after-kernel        16384       145.00          1
# h2d-after-kernel        24576       145.78          1
# h2d-after-kernel        28672         9.22          4
# h2d-after-kernel        32768         9.33          3
# h2d-after-kernel        49152         9.85          3
# h2d-after-kernel        65536        10.25          3
# h2d-after-kernel       131072        11.68          3
# h2d-after-kernel      1048576        32.30          3
# d2h                      4096         7.26          3
# d2h                     16384         7.32          2
# d2h                     24576         7.46          2
# d2h                     28672         7.49          2
# d2h                     32768         7.58          2
# d2h                     49152         7.85          1
# d2h                     65536         8.19          1
# d2h                    131072         9.44          1
# d2h                   1048576        26.67          1
# d2h-after-kernel         4096         7.28          3
# d2h-after-kernel        16384         7.55          3
# d2h-after-kernel        24576         7.80          5
# d2h-after-kernel        28672         7.82          4
# d2h-after-kernel        32768         7.78          3
# d2h-after-kernel        49152         8.18          3
# d2h-after-kernel        65536         8.42          3
# d2h-after-kernel       131072         9.60          3
# d2h-after-kernel      1048576        27.06          1
# h2d-window               4096        94.43          2
# h2d-window              32768       121.95          1
# h2d-window             131072       192.26          1
# h2d-window            1048576       838.66          1
# d2h-window               4096        65.19          1
# d2h-window              32768        69.37          2
# d2h-window             131072       129.69          1
# d2h-window            1048576       675.40          0
# both-windows             4096        95.69          2
# both-windows            32768       127.62          1
# both-windows           131072       241.37          1
# both-windows          1048576      1059.89          7
# out-and-back             4096        15.34          3
# out-and-back            32768        16.67          2
# out-and-back           131072        20.92          1
# out-and-back          1048576        62.18          1
# exchange                 4096       156.93         85
# exchange                32768        22.08          5
# exchange               131072        28.69          4
# exchange              1048576        91.58          2
