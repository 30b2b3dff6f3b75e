version: 1
summary: B200 GPUs with NVLink 5
base: h100
measured:
  # github.com/stas00/ml-engineering, network/README.md
  nvlink_gbs: 41.5 # 744 to 750 over eighteen links
assumed:
  socket_link_gbs: 40 # NCCL's planning value for Emerald Rapids
  d2d_gbs: 3000
