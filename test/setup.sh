# shellcheck shell=sh
# Sourced from the top of the tree by test/run and examples/run:
#     . test/setup.sh
#     clrs_setup [EXTRA...]     installs what is missing. An extra is cmocka, libpng, mingw, or a command's name.
#     clrs_build [TARGET...]    builds in $CLRS_BUILD_DIR ("build" unless set), with the options in $CLRS_OPTIONS
#     clrs_python ARGUMENT...   installs what pip's arguments name in a venv there, whose $CLRS_PYTHON finds clrsort

: "${CLRS_BUILD_DIR:=build}"
# Where other vendors' and systems' tools are unpacked. Any number of checkouts may share it.
: "${CLRS_VENDORS_DIR:=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/clrs-vendors}"

clrs_has() {
    command -v "$1" >/dev/null 2>&1
}

clrs_has_driver() {
    [ "$(uname)" = Darwin ] || [ -n "${OCL_ICD_VENDORS:-}${OCL_ICD_FILENAMES:-}" ] && return 0
    for clrs_icd in /etc/OpenCL/vendors/*.icd; do
        [ -e "$clrs_icd" ] && return 0
    done
    return 1
}

# clrs_need "DEBIAN PACKAGES" "WHAT THEY ARE" TEST...
clrs_need() {
    clrs_package=$1
    clrs_what=$2
    shift 2
    "$@" >/dev/null 2>&1 && return 0
    clrs_packages="$clrs_packages $clrs_package"
    clrs_missing="$clrs_missing  $clrs_what
"
}

clrs_has_compiler() {
    echo '#include <stdio.h>' | ${CC:-cc} -E -
}

clrs_has_python_headers() {
    [ -f "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h" ]
}

clrs_setup() {
    clrs_packages=
    clrs_missing=
    clrs_need "gcc libc6-dev" "a C compiler" clrs_has_compiler
    clrs_need meson "meson 1.0 or later" clrs_has meson
    clrs_need ninja-build ninja clrs_has ninja
    clrs_need pkg-config pkg-config clrs_has pkg-config
    clrs_need "ocl-icd-opencl-dev opencl-c-headers" "an OpenCL ICD loader and the OpenCL headers" \
        pkg-config --exists OpenCL
    clrs_need pocl-opencl-icd "an OpenCL driver (PoCL runs on any CPU)" clrs_has_driver
    for clrs_extra in "$@"; do
        case $clrs_extra in
        arm) clrs_need "gcc-aarch64-linux-gnu libc6-dev-arm64-cross" "GCC for Arm" clrs_has aarch64-linux-gnu-gcc ;;
        cmocka) clrs_need libcmocka-dev cmocka pkg-config --exists cmocka ;;
        libpng) clrs_need libpng-dev libpng pkg-config --exists libpng ;;
        bwrap) clrs_need bubblewrap bubblewrap clrs_has bwrap ;;
        glslang) clrs_need glslang-tools glslang clrs_has glslangValidator ;;
        lavapipe) clrs_need "libvulkan1 mesa-vulkan-drivers" lavapipe grep -rq lvp /usr/share/vulkan/icd.d ;;
        llvm-ar) clrs_need llvm "LLVM's tools" clrs_has llvm-ar ;;
        mingw) clrs_need gcc-mingw-w64-x86-64-posix mingw-w64 clrs_has x86_64-w64-mingw32-gcc-posix ;;
        pip) clrs_need python3-pip pip python3 -m pip --version ;;
        python-dev) clrs_need python3-dev "Python's headers" clrs_has_python_headers ;;
        qemu) clrs_need qemu-user QEMU clrs_has qemu-aarch64 ;;
        venv) clrs_need python3-venv "Python's venv" python3 -m ensurepip --version ;;
        wine) clrs_need "wine wine64" Wine clrs_has wine ;;
        *) clrs_need "$clrs_extra" "$clrs_extra" clrs_has "$clrs_extra" ;;
        esac
    done
    [ -n "$clrs_packages" ] || return 0

    if ! clrs_has apt-get; then
        printf 'Install these, then run this again:\n%s' "$clrs_missing" >&2
        return 1
    fi
    clrs_as_root=
    if [ "$(id -u)" != 0 ]; then
        if ! clrs_has sudo; then
            echo "Run this as root first: apt-get install$clrs_packages" >&2
            return 1
        fi
        clrs_as_root=sudo
    fi
    printf 'Missing:\n%sInstalling with %sapt-get:%s\n' "$clrs_missing" "${clrs_as_root:+sudo }" "$clrs_packages"
    $clrs_as_root apt-get update -qq || return 1
    # shellcheck disable=SC2086 # a list of words
    $clrs_as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $clrs_packages
}

# Which of the things that the build can do without are installed.
clrs_optional_parts() {
    for clrs_part in cmocka libpng; do
        if pkg-config --exists "$clrs_part"; then echo "$clrs_part"; fi
    done
    for clrs_part in clang oclgrind; do
        if clrs_has "$clrs_part"; then echo "$clrs_part"; fi
    done
    if clrs_has_python_headers; then echo Python.h; fi
}

# Meson looks for optional parts only when it configures, so a folder that was configured before one was installed
# would go on without its tests. The folder therefore has a note of what was installed then.
# shellcheck disable=SC2086 # a list of words
clrs_configure() {
    clrs_note=$CLRS_BUILD_DIR/optional-parts.txt
    if [ ! -f "$CLRS_BUILD_DIR/build.ninja" ]; then
        meson setup -Dlibrary=enabled ${CLRS_OPTIONS:-} "$CLRS_BUILD_DIR" || return 1
    elif ! clrs_optional_parts | cmp -s - "$clrs_note"; then
        meson setup --reconfigure -Dlibrary=enabled ${CLRS_OPTIONS:-} "$CLRS_BUILD_DIR" || return 1
    fi
    clrs_optional_parts >"$clrs_note"
}

clrs_build() {
    clrs_configure && meson compile -C "$CLRS_BUILD_DIR" "$@"
}

clrs_python() {
    mkdir -p "$CLRS_BUILD_DIR"
    PYTHONPATH=$(cd "$CLRS_BUILD_DIR" && pwd)/python
    CLRS_PYTHON=${PYTHONPATH%/*}/venv/bin/python
    export PYTHONPATH
    if [ ! -x "${CLRS_PYTHON%/*}/pip" ]; then
        clrs_setup venv && python3 -m venv "$CLRS_BUILD_DIR/venv" || return 1
    fi
    set -- -m pip install --quiet --disable-pip-version-check --no-compile "$@"
    "$CLRS_PYTHON" "$@" --no-index 2>/dev/null && return 0
    echo "Installing Python packages in $CLRS_BUILD_DIR/venv"
    "$CLRS_PYTHON" "$@"
}
