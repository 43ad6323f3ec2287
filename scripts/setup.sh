# shellcheck shell=bash
# What the scripts share. All of it reports on standard error and leaves standard input alone, so
# that scripts/run can sit in a pipe.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

# install_packages NEED...: installs what packages.txt lists for those needs and is missing.
install_packages() {
    if ! command -v apt-get > /dev/null; then
        echo "No apt here: install the equivalents of scripts/packages.txt yourself." >&2
        return
    fi
    local need name only architecture installed
    local -a missing=() as_root=()
    architecture=$(dpkg --print-architecture)
    installed=$(dpkg-query --show --showformat '${Package} ${db:Status-Status}\n')
    while read -r need name only; do
        if [[ -n $name && " $* " == *" $need "* && ${only:-$architecture} == "$architecture" &&
            $'\n'$installed != *$'\n'"$name installed"* ]]; then
            missing+=("$name")
        fi
    done < "$root/scripts/packages.txt"
    ((${#missing[@]})) || return 0

    echo "Installing missing packages: ${missing[*]}" >&2
    ((EUID == 0)) || as_root=(sudo)
    {
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}"
    } < /dev/null >&2
}

# build FOLDER [CMAKE_OPTION]...: configures and builds, and shows the log only if that fails.
build() {
    local folder=$root/$1 log
    shift
    [[ -x $folder/rasterfx ]] || echo "Building in $folder" >&2
    mkdir -p "$folder"
    # The lock lets several scripts start at once.
    log=$({
        flock 9 && cmake -S "$root" -B "$folder" "$@" && cmake --build "$folder" -j "$(nproc)"
    } 9> "$folder/.lock" 2>&1 < /dev/null) || {
        echo "$log" >&2
        return 2
    }
}

# run_tests FOLDER [CTEST_OPTION]...
run_tests() {
    local folder=$root/$1
    shift
    # One more than the cores, since some tests wait for signals and pipes.
    (cd "$folder" && ctest -j "$(($(nproc) + 1))" --output-on-failure --no-tests=error "$@")
    grep -h '^Skipped:' "$folder/Testing/Temporary/LastTest.log" | sort | uniq -c || true
}
