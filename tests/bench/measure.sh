# shellcheck shell=bash
# Timing commands, and printing rows of a Markdown table.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The MP4 defaults, as ffmpeg takes them.
# shellcheck disable=SC2034
x264=(-c:v libx264 -preset veryfast -crf 20 -rc-lookahead 0 -sc_threshold 0 -weightp 0 -b_strategy 0 -bf 1 -psy 0
    -motion-est dia -partitions 'p8x8,i8x8,i4x4' -qcomp 0.8 -aq-strength 0.6 -x264-params cpu-independent=1)

# measure RUNS COMMAND...: sets $seconds to the best wall time, and $megabytes to the peak memory.
# $work/out is emptied before each run, and keeps the last one's files.
measure() {
    local runs=$1 run started
    shift
    for ((run = 0; run < runs; run++)); do
        rm -rf "${work:?}/out" && mkdir "$work/out"
        started=$EPOCHREALTIME
        /usr/bin/time -f %M -o "$work/peak" "$@" > /dev/null
        echo "$started $EPOCHREALTIME" | awk '{print $2 - $1}'
    done > "$work/times"
    seconds=$(sort -g "$work/times" | sed -n 1p)
    megabytes=$(($(< "$work/peak") / 1000))
    export seconds megabytes
}

# best_reported RUNS COMMAND...: the least that a command which times itself prints.
best_reported() {
    local runs=$1 run
    shift
    for ((run = 0; run < runs; run++)); do "$@"; done | sort -g | sed -n 1p
}

# calculate FORMAT EXPRESSION
calculate() {
    awk "BEGIN { printf \"$1\", $2 }"
}

bytes_written() {
    cat "$work"/out/* | wc -c
}

row() {
    printf '| %s ' "$@"
    echo '|'
}

# table TITLE HEADING...
table() {
    printf '\n### %s\n\n' "$1"
    shift
    row "$@"
    printf '|---%.0s' "$@"
    echo '|'
}

describe_machine() {
    echo "$(nproc) cores of$(grep -m1 'model name' /proc/cpuinfo | cut -d: -f2), $(ffmpeg -version | awk 'NR == 1 {print $1, $3}')"
}
