# shellcheck shell=bash
# What the other tools share: the packages that the project needs, and the build.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

build_packages=(gcc g++ libc6-dev make cmake pkg-config liblua5.4-dev libspng-dev libturbojpeg0-dev
    liblcms2-dev libopenexr-dev zlib1g-dev libdeflate-dev libxxhash-dev libmicrohttpd-dev libassimp-dev libcjson-dev
    libdraco-dev libmeshoptimizer-dev libedit-dev libwebp-dev libstb-dev libexpat1-dev libgeos-dev libfreetype-dev
    libharfbuzz-dev libfontconfig-dev libfribidi-dev fonts-dejavu-core)

# For -DRTLUA_SANITIZE.
# shellcheck disable=SC2034
memory_sanitizers=address,undefined,float-cast-overflow

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -x installed >/dev/null
}

os_release=/etc/os-release

# By the name of the release, which the systems that are made from these give too.
refuse_old_system() (
    # shellcheck source=/dev/null
    [[ ! -r $os_release ]] || source "$os_release"
    case ${UBUNTU_CODENAME:-${DEBIAN_CODENAME:-${VERSION_CODENAME-}}} in
    stretch | buster | bullseye | xenial | bionic | focal | jammy)
        echo "${PRETTY_NAME:-This system} is too old for rtlua: it has no libspng or OpenEXR 3." >&2
        echo "It needs Debian 12, Ubuntu 24.04 or newer." >&2
        return 1
        ;;
    esac
)

# Installs those of the named Debian packages that are missing. Other systems are left to CMake,
# which says what it cannot find, and then build() lists the packages.
need_packages() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null || return 0
    local package missing=() as_root=()
    for package in "$@"; do is_installed "$package" || missing+=("$package"); done
    ((${#missing[@]})) || return 0
    refuse_old_system || return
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

# need_from_conda FOLDER PACKAGES... installs, unless the folder has it, what Debian lacks.
need_from_conda() {
    [[ -d $1/conda-meta ]] && return
    if ! command -v micromamba >/dev/null; then
        echo "Install micromamba, to fetch $2 with." >&2
        return 1
    fi
    micromamba create --quiet --yes --prefix "$1" --channel conda-forge "${@:2}" </dev/null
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
    [[ -x $folder/${target:-rtlua} || -x $folder/rtlua ]] || echo "Building in $folder" >&2
    configure "$@" || return
    log=$(cmake --build "$folder" --target "${target:-all}" --parallel "$(getconf _NPROCESSORS_ONLN)" 2>&1 </dev/null) &&
        return
    echo "$log" >&2
    return 1
}
