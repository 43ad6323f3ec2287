# shellcheck shell=bash
# Timing commands, and printing rows of a Markdown table.

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The MP4 defaults, as ffmpeg takes them: for xexex, and for a video or darius at 60 frames/s.
x264_common=(-c:v libx264 -preset veryfast -sc_threshold 0 -weightp 0 -b_strategy 0 -psy 0 -motion-est dia
    -aq-strength 0.6 -x264-params cpu-independent=1)
# shellcheck disable=SC2034
x264=("${x264_common[@]}" -partitions 'p8x8,i8x8,i4x4' -rc-lookahead 0 -qcomp 0.8 -b_qfactor 1.5 -bf 2 -crf 19.5)
# shellcheck disable=SC2034
x264_for_video=("${x264_common[@]}" -partitions 'p8x8,b8x8,i8x8,i4x4' -rc-lookahead 20 -trellis 1 -bf 3 -crf 16.5)

# measure RUNS COMMAND...: sets $seconds to the best wall time, and $cpu and $megabytes to the last
# run's CPU time and peak memory. $work/out is emptied before each run, and keeps the last one's files.
measure() {
    local runs=$1 run started
    shift
    for ((run = 0; run < runs; run++)); do
        rm -rf "${work:?}/out" && mkdir "$work/out"
        started=$EPOCHREALTIME
        /usr/bin/time -f '%M %U %S' -o "$work/peak" "$@" > /dev/null
        echo "$started $EPOCHREALTIME" | awk '{print $2 - $1}'
    done > "$work/times"
    seconds=$(sort -g "$work/times" | sed -n 1p)
    read -r megabytes cpu < <(awk '{print int($1 / 1000), $2 + $3}' "$work/peak")
    export seconds megabytes cpu
}

# measure_cpu RUNS COMMAND...: as measure, but $cpu is the least of all runs.
measure_cpu() {
    local run least=1e9
    for ((run = 0; run < $1; run++)); do
        measure 1 "${@:2}"
        least=$(calculate %f "($cpu < $least ? $cpu : $least)")
    done
    cpu=$least
}

# psnr_against FRAMES: of $work/out/a.mp4, over all planes.
psnr_against() {
    ffmpeg -nostdin -i "$work/out/a.mp4" -i "$1" -lavfi '[0]settb=1,setpts=N[a];[1]settb=1,setpts=N[b];[a][b]psnr' \
        -f null - 2>&1 | sed -n 's/.* average:\([0-9.]*\).*/\1/p'
}

# measure_at PSNR FRAMES CRF RUNS COMMAND...: sets $seconds, $cpu, $bytes and $crf to what COMMAND would
# take to reach that PSNR against FRAMES. It writes $work/out/a.mp4, and has @CRF@ for its CRF. The first
# try is at CRF, and a third follows only if the first two are on one side of the target.
measure_at() {
    local target=$1 frames=$2 runs=$4 try psnr share
    local -a before now=()
    crf=$3
    shift 4
    for try in 1 2 3; do
        measure "$runs" "${@//@CRF@/$crf}"
        psnr=$(psnr_against "$frames")
        before=("${now[@]}") now=("$crf" "$psnr" "$seconds" "$(bytes_written)" "$cpu")
        if ((try > 1)); then
            share=$(calculate %f "($target - ${before[1]}) / ($psnr - ${before[1]})")
            (($(calculate %d "($share < 0 || $share > 1)"))) || break
        fi
        # A step of CRF is worth 0.5 to 0.9 dB, and this aims a little past the target.
        crf=$(calculate %.1f "$crf + ($psnr - $target) / 0.6 + ($psnr > $target ? 0.5 : -0.5)")
    done
    crf=$(calculate %.1f "${before[0]} + $share * (${now[0]} - ${before[0]})")
    seconds=$(calculate %f "${before[2]} * (${now[2]} / ${before[2]}) ^ $share")
    bytes=$(calculate %.0f "${before[3]} * (${now[3]} / ${before[3]}) ^ $share")
    cpu=$(calculate %f "${before[4]} + $share * (${now[4]} - ${before[4]})")
    export bytes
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
