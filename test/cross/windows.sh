# shellcheck shell=sh disable=SC2154 # sourced by test/cross/run

# An import library for the OpenCL.dll that a Windows driver installs, from the names in the header.
make_import_library() {
    {
        printf 'LIBRARY OpenCL.dll\nEXPORTS\n'
        sed -n 's/^\(cl[A-Z][A-Za-z0-9]*\) *(.*/\1/p' "$1/include/CL/cl.h"
    } >"$1/OpenCL.def"
    x86_64-w64-mingw32-dlltool --input-def "$1/OpenCL.def" --output-lib "$1/libOpenCL.a"
}

# under_wine PROGRAM [ARGUMENT...]: with the line ends of its output made this system's.
under_wine() {
    program=$cross/windows/$1
    shift
    wine "$program" "$@" >printed || fail "$program $*"
    tr -d '\r' <printed
}

check_examples() {
    for source in "$top"/examples/*.c; do
        name=$(basename "$source" .c)
        echo "== $name"
        under_wine "examples/$name.exe"
    done >examples.txt
    diff "$top/test/package/examples.txt" examples.txt || fail "the examples' output"
    echo "ok: the examples under Wine"
}

check_generator() {
    under_wine gen/cli/clrs-gen.exe sort --type f32 --length 9 >piped.cl
    under_wine gen/cli/clrs-gen.exe sort --type f32 --length 9 -o written.cl
    if ! grep -q clrs_sort piped.cl || ! cmp piped.cl written.cl; then fail "clrs-gen's output"; fi
    echo "ok: clrs-gen under Wine"
}

check_command() {
    under_wine tools/clrs-check/clrs-check.exe --only 'a few' | grep -q '^0 of 1 jobs went wrong' || fail "clrs-check"
    echo "ok: clrs-check under Wine"
}

# sort_with_cache FOLDER: runs a program whose disk cache is that folder, which Wine's drive Z: reaches.
sort_with_cache() {
    CLRS_CACHE_DIR="Z:$PWD/$1" under_wine examples/sort.exe >/dev/null
}

check_cache() {
    cache='not/yet/made ü 日本'
    sort_with_cache "$cache"
    entry=$(find "$cache" -name '*.clrs' | head -n 1)
    [ -n "$entry" ] || fail "no kernel was stored"

    # An entry that is built again is a new file, and one that is read only gets a new time.
    touch -d yesterday "$entry"
    ln "$entry" first
    sort_with_cache "$cache"
    [ -n "$(find "$entry" -samefile first -mmin -10)" ] || fail "the stored kernel was not used"

    # Storing evicts the oldest entries, but no other file.
    for name in 0000000000000000.clrs notes.txt; do
        printf clrs-bin >"$cache/$name"
        truncate -s 256M "$cache/$name"
        touch -d yesterday "$cache/$name"
    done
    printf damage >>"$entry"
    sort_with_cache "$cache"
    [ -z "$(find "$entry" -samefile first)" ] || fail "a damaged entry was kept"
    [ -z "$(find "$cache" -name '0000000000000000*')" ] || fail "nothing was evicted"
    [ -f "$cache/notes.txt" ] || fail "another's file was evicted"

    mkdir -m 777 open
    sort_with_cache open
    rmdir open || fail "a folder that all can write to was used"

    rm -rf "$WINEPREFIX"/drive_c/users/*/AppData/Local/clrs
    (unset CLRS_CACHE_DIR && under_wine examples/sort.exe >/dev/null)
    ls "$WINEPREFIX"/drive_c/users/*/AppData/Local/clrs/*.clrs >/dev/null || fail "the default folder"
    echo "ok: the disk cache under Wine"
}

try_windows() {
    clrs_setup clang mingw wine
    describe_opencl windows "-L$cross/windows-opencl -lOpenCL"
    [ -f "$cross/windows-opencl/libOpenCL.a" ] || make_import_library "$cross/windows-opencl"
    build_for windows
    (
        . test/gen/scratch.sh
        export LC_ALL=C.UTF-8 CLRS_CACHE_DIR='' WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
        export WINEPREFIX="$CLRS_VENDORS_DIR/wine" WINEPATH="Z:$cross/windows/lib;Z:$cross/windows/gen/emit"
        check_generator
        check_examples
        check_command
        check_cache
        wineserver --kill || : # it has usually not left by itself yet
    )
}
