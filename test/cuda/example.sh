#!/bin/sh
# Builds examples/cuda/top_k.c with nvcc, against the library in $CLRS_BUILD_DIR, and checks what it prints.
set -eu
build=$(cd "$CLRS_BUILD_DIR" && pwd)
nvcc examples/cuda/top_k.c -Iinclude -L"$build/lib" -lclrs -Xlinker -rpath="$build/lib" -o "$build/cuda-top-k"
printed=$("$build/cuda-top-k")
echo "$printed"
[ "$printed" = "$(printf '1 4, 0 3\n1 4, 4 0')" ]
