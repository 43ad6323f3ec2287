# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154 # the benchmarks set $work, and use $peer
# Builds rasterfx, and sets up the ffmpeg that it is timed beside.

install_packages build test
build build-test -DRFX_TESTS=ON

ffmpeg=(ffmpeg -nostdin -v error -y)

# The best plain ffmpeg that we know for xexex: scale once, loop, scroll, and remap with fixed maps.
make_map() {
    "${ffmpeg[@]}" -f lavfi -i "color=s=1920x1080,format=gray16le,geq=lum='$2'" -frames:v 1 "$work/$1"
}
nearness='abs(2*(Y+0.5)/H-1)'
make_map x.pgm "if(lt($nearness,0.05),65535,floor(W*mod(((X+0.5)/W-0.33)/$nearness,1)))"
make_map y.pgm Y

gif_filters=',split[a][b];[a]palettegen[palette];[b][palette]paletteuse'

# peer PICTURE SCALER PIXEL_FORMAT FPS FRAMES [MORE_FILTERS]: sets the array $peer.
peer() {
    peer=("${ffmpeg[@]}" -framerate "$4" -i "$1" -framerate "$4" -i "$work/x.pgm"
        -framerate "$4" -i "$work/y.pgm" -filter_complex
        "[0]scale=1920:1080:flags=$2:out_color_matrix=bt709,format=$3,loop=$5-1:1,setpts=N,
         scroll=h=0.5/$4:v=0.5/$4[moving];[moving][1][2]remap${6:-}")
}
