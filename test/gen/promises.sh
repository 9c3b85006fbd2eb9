#!/bin/sh
# promises.sh CLRS-GEN GEN-OUTPUTS GEN-REAL-KERNELS: what every output promises, checked by compiling it for a GPU.
set -eu
gen=$(realpath "$1") outputs=$(realpath "$2") real_kernels=$(realpath "$3")
# shellcheck source=test/gen/scratch.sh
. "$(dirname "$0")/scratch.sh"

compile() {
    clang -x cl -cl-std=CL1.2 -target nvptx64-nvidia-nvcl -Xclang -finclude-default-header -Wall -Wextra -Werror "$@"
}

# An array that is not in registers leaves an alloca.
in_registers() {
    compile -O2 -S -emit-llvm "$1" -o code.ll || fail "$1 does not compile"
    grep -q '^define.* spir_kernel ' code.ll || fail "$1 has no kernel"
    ! grep -q alloca code.ll
}

cat >insertion.cl <<'END'
kernel void control(global int *keys) {
    int a[9];
    for (int i = 0; i < 9; i++) {
        int j = i;
        for (; j > 0 && a[j - 1] > keys[i]; j--) a[j] = a[j - 1];
        a[j] = keys[i];
    }
    for (int i = 0; i < 9; i++) keys[i] = a[i];
}
END
if in_registers insertion.cl; then fail "the control, an insertion sort, shows no alloca"; fi

# Every form of output: pasted twice, beside the others, after users' macros, and with two callers.
"$outputs" --print >callers.cl
in_registers callers.cl || fail "an output leaves registers: $(grep -e alloca -e ^define code.ll | grep -B1 alloca)"
"$outputs" --print | cmp - callers.cl
"$real_kernels" --print >real.cl
in_registers real.cl || fail "a real kernel leaves registers"

# The outputs alone, whose names all start with made and a number.
sed -n '/^#ifndef made/,/^\/\/ clrs-gen\|^#undef T$/p' callers.cl | grep -v '^#undef T$' >alone.cl
if grep -w -E 'for|while|do|goto|include' alone.cl; then fail "a loop or an include"; fi
echo 'struct pair { uint key, tag; };' >before.cl
cat before.cl alone.cl >after.cl
added() {
    compile "$@" before.cl | sort -u >before.txt
    compile "$@" after.cl | sort -u | comm -13 before.txt - >added.txt
    [ -s added.txt ] || fail "clang $* shows nothing"
}
added -E -dM
if grep -v '^#define made[0-9]*__[0-9a-f]\{16\} *$' added.txt; then fail "macros are left behind"; fi
added -fsyntax-only -Xclang -ast-list
# That list also has the parameters, variables and members within definitions, and the built-in functions they call.
if grep -v -E '^($|made[0-9]+($|[_(])|clrs_|\(|(min|max|fmin|fmax|hadd|clz|rotate)$)' added.txt; then
    fail "names outside the prefix"
fi

# Only doubles need an extension.
for type in i8 u8 i16 u16 i32 u32 i64 u64 f16 bf16 f32; do
    "$gen" bundle --type $type
    "$gen" median --type $type --length 4
    "$gen" sort --type $type --length 9
done >bundles.cl
if grep pragma bundles.cl; then fail "an extension"; fi
compile -fsyntax-only -Xclang -cl-ext=-all bundles.cl
"$gen" bundle --type f64 | cat - bundles.cl | compile -fsyntax-only -

# Two different outputs under one name never compile, in either order.
set -- 'sort --type i32 --length 4' 'sort --type i32 --length 4 --descending' 'sort --type u32 --length 4' \
    'sort --type i32 --length 4 --less a>b' 'median --type i32 --length 4' 'array --type i32 --length 4' \
    'array --type i32 --length 4 --align 8'
for first in "$@"; do
    for second in "$@"; do
        # shellcheck disable=SC2086 # lists of words
        { "$gen" $first --name same && "$gen" $second --name same; } >both.cl
        if compile -fsyntax-only both.cl 2>errors; then
            [ "$first" = "$second" ] || fail "'$second' is silently ignored after '$first'"
        else
            [ "$first" != "$second" ] || fail "'$first' cannot be pasted twice: $(cat errors)"
        fi
    done
done
