schema: 1
summary: A slot that is returned before its copy ends is overwritten.
protocol: pipeline
topology: haswell-k80
place: 0,1,2
workload: ring
size: 262145
set:
  credit: early
expect:
  kinds: [race, wrong-data]
  host: any
  cuda: any
