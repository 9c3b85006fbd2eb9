# shellcheck shell=sh
# bare PATH... -- COMMAND...: runs the command in a read-only root that has only those files and folders, and the shared
# libraries that they link. So there is no OpenCL, compiler, linker or shell, and no folder to write to.
bare() {
    : >bare-paths
    while [ "$1" != -- ]; do
        echo "$1" >>bare-paths
        shift
    done
    shift
    xargs -I % find % -name site-packages -prune -o -type f \( -name '*.so*' -o -path % \) -print <bare-paths |
        xargs ldd 2>/dev/null | sed -n 's|^\t.*[ \t]\(/[^ ]*\) (0x.*|\1|p; s|^\t\(/[^ ]*\) (0x.*|\1|p' |
        sort -u >bare-libraries
    if grep -i opencl bare-libraries; then fail "something links OpenCL"; fi
    # shellcheck disable=SC2046 # a list of words
    bwrap $(sort -u bare-libraries bare-paths | sed 's/.*/--ro-bind & &/') --remount-ro / --chdir / --clearenv \
        --setenv LD_LIBRARY_PATH "${LD_LIBRARY_PATH:-}" "$@"
}
