"""Prints the command that runs clang, a word on each line, or else fails and says why.

That is $CLRS_CLANG, else the clang inside PyPI's ziglang, else the system's. It must be version 14 or later.
"""

import importlib.util
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path


def find_command() -> list[str]:
    if chosen := os.environ.get("CLRS_CLANG"):
        return shlex.split(chosen, posix=os.name == "posix")
    ziglang = importlib.util.find_spec("ziglang")
    if ziglang and ziglang.origin:
        return [str(Path(ziglang.origin).with_name("zig")), "clang"]
    return [shutil.which("clang") or "clang"]


def main() -> None:
    command = find_command()
    probe = b"int f(int a) { return __builtin_elementwise_min(a, 0); }"
    try:
        options = ["-x", "cl", "-cl-no-stdinc", "-fsyntax-only", "-"]
        subprocess.run([*command, *options], input=probe, capture_output=True, check=True)
    except OSError:
        sys.exit(f"{command[0]} was not found")
    except subprocess.CalledProcessError:
        sys.exit(f"{' '.join(command)} is not clang 14 or later")
    print("\n".join(command))


if __name__ == "__main__":
    main()
