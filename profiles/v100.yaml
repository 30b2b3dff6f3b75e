version: 1
summary: V100 GPUs on PCIe 3 with NVLink 2, EDR InfiniBand
base: p100
measured:
  # A DGX-2, in github.com/wohlbier/gpu-micro
  nvlink_gbs: 24.27 # 145.6 over six links
  nvlink_us: 9.7 # a read
assumed:
  d2d_gbs: 380
  nic_socket_gpu_gbs: 5
