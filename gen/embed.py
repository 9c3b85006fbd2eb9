"""Embeds text files in a C program: embed.py [--kernels] OUT.c OUT.h FILE...

Each NAME.cl becomes the string `clrs_cl_NAME`, and each NAME.in `clrs_template_NAME`.
With --kernels the files become the table `clrs_kernel_files`, in which the library looks up a kernel's includes.
"""

import re
import sys
from pathlib import Path

KERNELS = Path(__file__).resolve().parents[1] / "clsrc"


def characters(text: str) -> str:
    """An initialiser of single characters, because C promises string literals of only 4,095 bytes."""
    return "{" + ",".join(map(str, text.encode() + b"\0")) + "}"


def as_strings(files: list[Path]) -> tuple[list[str], list[str]]:
    """The declarations and the definitions."""
    arrays = [f"const char clrs_{'template' if file.suffix == '.in' else 'cl'}_{file.stem}[]" for file in files]
    definitions = [f"{array} = {characters(file.read_text('ascii'))};" for array, file in zip(arrays, files)]
    return [f"extern {array};" for array in arrays], definitions


def include_name(file: Path) -> str:
    """How a kernel includes the file, which is in clsrc/ or else was made by the build."""
    file = file.resolve()
    return file.relative_to(KERNELS.parent).as_posix() if file.is_relative_to(KERNELS) else f"generated/{file.name}"


def check_includes(name: str, text: str, names: set[str]) -> None:
    """The library expands includes without a preprocessor, so this refuses one that it could get wrong.

    One in angle brackets is left as it is: that is for the part of a shared header that only C reads.
    """
    depth = 0
    for number, line in enumerate(text.splitlines(), 1):
        depth += bool(re.match(r"\s*#\s*if", line)) - bool(re.match(r"\s*#\s*endif", line))
        if not re.match(r'\s*#\s*include\s*"', line):
            continue
        included = re.fullmatch(r'#include "([\w/.]{1,127})"', line)
        if not included or depth > 0:
            sys.exit(f"{name}:{number}: an include must stand alone on its line, and outside any #if")
        if included[1] not in names and not included[1].startswith("generated/"):
            sys.exit(f"{name}:{number}: {included[1]} is not listed in clsrc/meson.build")


def as_kernel_table(files: list[Path]) -> tuple[list[str], list[str]]:
    """The declarations and the definitions."""
    texts = {include_name(file): file.read_text("ascii").rstrip() + "\n" for file in files}
    for name, text in texts.items():
        check_includes(name, text, set(texts))
    declarations = [
        "typedef struct clrs_kernel_file { const char *name, *text; } clrs_kernel_file;",
        f"enum {{ CLRS_KERNEL_FILES = {len(texts)} }};",
        "extern const clrs_kernel_file clrs_kernel_files[CLRS_KERNEL_FILES];",
    ]
    definitions = [f"static const char text_{i}[] = {characters(text)};" for i, text in enumerate(texts.values())]
    rows = [f'{{"{name}", text_{i}}},' for i, name in enumerate(texts)]
    return declarations, [*definitions, "const clrs_kernel_file clrs_kernel_files[] = {", *rows, "};"]


def main(arguments: list[str]) -> None:
    embed = as_kernel_table if "--kernels" in arguments else as_strings
    source, header, *files = (Path(argument) for argument in arguments if argument != "--kernels")
    declarations, definitions = embed(files)
    header.write_text("\n".join(["#pragma once", *declarations, ""]))
    source.write_text("\n".join([f'#include "{header.name}"', *definitions, ""]))


if __name__ == "__main__":
    main(sys.argv[1:])
