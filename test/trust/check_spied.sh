#!/bin/sh
# Usage: check_spied.sh LIBRARY FUNCTION...
# Fails if LIBRARY calls an OpenCL function that is not listed, since the fault tests would never fail that call.
set -eu
library=$1
shift
called=$(nm --undefined-only "$library" | grep -o '\bcl[A-Z][A-Za-z]*')
for function in $called; do
    case " $* " in
    *" $function "*) ;;
    *)
        echo "$function needs a wrapper in test/trust/spy.c" >&2
        exit 1
        ;;
    esac
done
