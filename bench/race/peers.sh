# shellcheck shell=bash
# Installs the other renderers in build-peers/, from conda-forge and PyPI, for a benchmark that races them.
race=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
# shellcheck source=tools/common.sh
source "$race/../../tools/common.sh"
export PEERS=$root/build-peers

c_peer() {
    local prefix=$PEERS/packages
    need_from_conda "$prefix" embree=4 ospray=3 >&2
    gcc -O3 -march=native -ffast-math -I"$prefix/include" "$race/peers/$1_peer.c" -o "$PEERS/$1" \
        -L"$prefix/lib" -Wl,-rpath,"$prefix/lib" "${@:2}" -lm
}

# Each release of bpy is built for one version of Python.
python_peer() {
    need_packages "${@:2}"
    need_from_conda "$PEERS/python" python=3.13 pip >&2
    "$PEERS/python/bin/python" -m pip install --quiet --root-user-action=ignore numpy "$1" >&2
}

cycles_peer() { python_peer 'bpy==5.*' libxi6 libxkbcommon0 libsm6 libxrender1 libxfixes3 libxxf86vm1 libgl1; }

# race_with USUAL_PEERS SCRIPT ARGUMENTS...: runs the script once the peers are there. peers=A,B names others.
race_with() {
    local peers=$1 word peer
    for word in "${@:3}"; do [[ $word != peers=* ]] || peers=${word#peers=}; done
    need_packages lua5.4
    for peer in ${peers//,/ }; do
        case $peer in
        embree | photon) c_peer "$peer" -fopenmp -lembree4 ;;
        ospray) c_peer ospray -lospray ;;
        cycles | cycles-guided) cycles_peer ;;
        mitsuba)
            python_peer 'mitsuba>=3.9,<4' libllvm19
            DRJIT_LIBLLVM_PATH=${DRJIT_LIBLLVM_PATH:-$(echo /usr/lib/*/libLLVM-19.so)}
            export DRJIT_LIBLLVM_PATH
            ;;
        *)
            echo "'$peer' is none of embree, ospray, mitsuba, cycles, cycles-guided and photon" >&2
            return 2
            ;;
        esac
    done
    LUA_PATH="$race/?.lua;$race/../?.lua" "$RTLUA" "$2" -- "${@:3}" "peers=$peers"
}
