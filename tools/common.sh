# shellcheck shell=bash
# What the other tools share: the packages that the project needs, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc libc6-dev make cmake pkg-config liblua5.4-dev libspng-dev libturbojpeg0-dev
    liblcms2-dev libopenexr-dev zlib1g-dev libxxhash-dev libmicrohttpd-dev libassimp-dev libcjson-dev libedit-dev)

# For -DRTLUA_SANITIZE.
# shellcheck disable=SC2034
memory_sanitizers=address,undefined,float-cast-overflow

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

# Installs those of the named Debian packages that are missing. Other systems are left to CMake,
# which says what it cannot find, and then build() lists the packages.
need_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    echo "Installing: ${missing[*]}" >&2
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    (
        flock 9 # tools that run side by side take turns
        # One unreachable source fails the update, though the packages may come from another.
        "${as_root[@]}" apt-get update -qq >&2 </dev/null || true
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2 </dev/null
    ) 9<"$root/tools/common.sh"
}

# configure FOLDER [CMAKE OPTIONS]. This and the next are quiet unless they fail, and never write to standard
# output, which may be carrying an image.
configure() {
    local log
    log=$(cmake -S "$root" -B "$root/$1" "${@:2}" 2>&1) && return
    printf '%s\n\nrtlua needs these packages (by their Debian names): %s\n' "$log" "${build_packages[*]}" >&2
    return 1
}

# [target=NAME] build FOLDER [CMAKE OPTIONS]
build() {
    local folder=$root/$1 log
    [[ -x $folder/rtlua ]] || echo "Building in $folder" >&2
    configure "$@" || return
    log=$(cmake --build "$folder" --target "${target:-all}" --parallel "$(getconf _NPROCESSORS_ONLN)" 2>&1 </dev/null) &&
        return
    echo "$log" >&2
    return 1
}
