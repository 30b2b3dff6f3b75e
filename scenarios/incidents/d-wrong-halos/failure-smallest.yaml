schema: 1
summary: Any tail of 1 to 8192 bytes after a whole chunk does the same.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [131073, 139264, 262145, 270336]
set:
  completion: last_chunk
expect:
  kinds: [race, wrong-data]
  host: any
  cuda: any
