#!/bin/sh
# How far `causeway time` is from `causeway run --backend cuda`, for two ranks on GPU 0.
#
#   accuracy.sh measure CAUSEWAY FOLDER    on the GPU node, which needs no SimGrid
#   accuracy.sh compare CAUSEWAY FOLDER    anywhere
set -eu

if [ $# -ne 3 ] || { [ "$1" != measure ] && [ "$1" != compare ]; }; then
    echo "usage: $0 measure|compare CAUSEWAY FOLDER" >&2
    exit 2
fi
causeway=$2
folder=$3

# A name, a protocol, a workload and a setting on each line.
cases='smcuda smcuda pingpong use_cuda_ipc=true
smcuda-staged smcuda pingpong use_cuda_ipc=false
pipeline pipeline pingpong slots=2
fifo fifo pingpong slots=8
mvapich mvapich pingpong use_cuda_ipc=true
mvapich-staged mvapich pingpong use_cuda_ipc=false
smcuda-window smcuda bandwidth window=8
pipeline-exchange pipeline exchange slots=2'

# The size and the latency of each point.
points() {
    command=$1
    shift
    "$causeway" "$command" --topology "$folder/node.xml" --place 0,0 --protocol "$protocol" \
        --workload "$workload" --set "$setting" "$@" </dev/null |
        awk 'NF == 3 && $1 ~ /^[0-9]+$/ { print $1, $2 }'
}

measure() {
    mkdir -p "$folder"
    "$causeway" topo here --format hwloc --output "$folder/node.xml"
    "$causeway" calibrate --output "$folder/node.yaml"
    echo "$cases" | while read -r name protocol workload setting; do
        {
            points run --measure --size 8,4KiB,64KiB,512KiB --set warmup=20 --set iterations=201
            points run --measure --size 4MiB,64MiB --set warmup=2 --set iterations=21
        } >"$folder/$name.txt"
    done
}

compare() {
    errors=$(echo "$cases" | while read -r name protocol workload setting; do
        while read -r size measured; do
            points time --profile "$folder/node.yaml" --size "$size" |
                awk -v name="$name" -v measured="$measured" '{
                    printf "%-18s %9d %10.1f %10.1f %+6.1f\n", name, $1, measured, $2,
                           100 * ($2 - measured) / measured }'
        done <"$folder/$name.txt"
    done)
    printf '%-18s %9s %10s %10s %6s\n' case bytes 'run (us)' 'time (us)' '%'
    echo "$errors"
    echo "$errors" | awk '{ print ($5 < 0 ? -$5 : $5) + 0 }' | sort -n | awk '
        { errors[NR] = $1 }
        END { printf "%d points: median error %.1f%%, worst %.1f%%\n", NR,
                     (errors[int((NR + 1) / 2)] + errors[int(NR / 2) + 1]) / 2, errors[NR] }'
}

"$1"
