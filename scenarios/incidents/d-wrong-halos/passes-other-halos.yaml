schema: 1
summary: The halos for LY 2048, 4096, 9216, 10240 and 12288 have longer tails.
protocol: mvapich
topology: haswell-k80
place: 0,8
workload: exchange
size: [427232, 853216, 1918176, 2131168, 2557152]
set:
  completion: last_chunk
expect: pass
