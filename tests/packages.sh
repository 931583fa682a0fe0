# shellcheck shell=bash
# Finds and installs Debian packages, for the scripts that run the tests, benchmarks and CI.

# Succeeds if any of the arguments is there: a header in <>, or a command.
present() {
    local what
    for what in "$@"; do
        if [[ $what == "<"* ]]; then
            printf '#if !__has_include(%s)\n#error\n#endif\n' "$what" |
                "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 && return 0
        else
            command -v "$what" >/dev/null && return 0
        fi
    done
    return 1
}

missing=()

# Usage: want PACKAGE EVIDENCE...
want() {
    present "${@:2}" || missing+=("$1")
}

want_mpi() {
    want mpich mpiexec
    want libmpich-dev mpicxx
}

want_opencl() {
    want ocl-icd-opencl-dev "<CL/opencl.hpp>"
    want opencl-clhpp-headers "<CL/opencl.hpp>"
    want oclgrind oclgrind
    compgen -G "/etc/OpenCL/vendors/*.icd" >/dev/null || missing+=(pocl-opencl-icd)
}

# Fails if some package is still missing afterwards.
install_missing() {
    ((${#missing[@]})) || return 0
    echo "Missing packages: ${missing[*]}"
    local as_root=()
    ((EUID == 0)) || as_root=(sudo)
    if ! present apt-get || ! present "${as_root[@]:-apt-get}"; then
        echo "They cannot be installed here, for want of apt-get or sudo."
        return 1
    fi
    "${as_root[@]}" apt-get update -qq &&
        "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null &&
        missing=()
}

cores() { getconf _NPROCESSORS_ONLN; }
