"""Compiles the built-in device's kernels into an archive, and writes the C table that finds them.

Objects are kept under hashes of what they were made from, so that a later build compiles only what has changed. They
lie beside the archive, or in the folder that $CLRS_OBJECT_CACHE names, which any number of builds may share.
"""

import argparse
import hashlib
import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

# For each family of CPUs, its instruction sets with clang's options for them. instruction_set.c checks for the same.
INSTRUCTION_SETS: dict[str, dict[str, list[str]]] = {
    "x86_64": {
        "sse4.2": ["-march=x86-64-v2"],
        "avx2": ["-march=x86-64-v3"],
        "avx512": ["-march=x86-64-v4", "-mprefer-vector-width=512"],
    },
    "aarch64": {"neon": ["-Xclang", "-cl-ext=+cl_khr_fp64"]},  # clang does not assume doubles there
}

# A kernel may run on a caller's thread, whose whole stack can be as small as 128 KiB.
MOST_STACK_BYTES = 48 << 10

OPTIONS = [
    *("-x", "cl", "-cl-std=CL1.2", "-cl-no-stdinc", "-nostdinc", "-fsigned-char"),
    *("-O2", "-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector", "-fvisibility=hidden", "-fno-ident"),
    *("-Wno-everything", "-Werror=implicit-function-declaration"),
]
STACK_CHECK = [f"-Wframe-larger-than={MOST_STACK_BYTES}", "-Werror=frame-larger-than"]
ADDRESS_CHECK = [
    *("-fsanitize=address", "-fsanitize-address-use-after-return=never", "-fno-sanitize-address-use-after-scope"),
    *("-mllvm", "-asan-globals=0", "-mllvm", "-asan-instrumentation-with-call-threshold=0"),
]
ADDRESS_CHECKED_SHARE = 8  # one variant in so many, since the others' objects can then come from the cache


@dataclass(frozen=True)
class Variant:
    instruction_set: str
    file: str
    hash: int
    constants: tuple[int, ...]
    source: str


def run(command: list[str], given: str = "") -> str:
    done = subprocess.run(command, input=given, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)[:500]} failed:\n{done.stderr}")
    return done.stdout


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()[:32]


def list_variants(print_catalog: str, instruction_set: str) -> list[Variant]:
    variants = []
    for record in run([print_catalog, instruction_set]).split("\0")[:-1]:
        heading, source = record.split("\n", 1)
        file, hashed, *constants = heading.split()
        variants.append(Variant(instruction_set, file, int(hashed), tuple(map(int, constants)), source))
    return variants


def sample_of(variants: list[Variant], share: int) -> list[Variant]:
    """One in `share` of each kernel file's variants, with no pattern that could follow the catalog's loops."""
    shuffled = sorted(variants, key=lambda variant: digest(str(variant.hash)))
    files = sorted({variant.file for variant in variants})
    return [chosen for file in files for chosen in [each for each in shuffled if each.file == file][::share]]


def make_prelude() -> str:
    """builtins.cl, after the macros that C's preprocessor has no loop for."""
    lines = []
    for scalar in ("char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"):
        lines.append(f"#define convert_{scalar}(x) (({scalar})(x))")
        for width in ("", "2", "4", "8", "16"):
            lines.append(f"#define as_{scalar}{width}(x) __builtin_astype((x), {scalar}{width})")
            if width:
                lines.append(f"#define convert_{scalar}{width}(x) __builtin_convertvector((x), {scalar}{width})")
    return "\n".join([*lines, '#line 1 "builtins.cl"', Path(__file__).with_name("builtins.cl").read_text("ascii")])


def make_entry(preprocessed: str, name: str) -> str:
    """The clrs_entry of a kernel, whose parameters are some buffers and then a struct of numbers."""
    *buffers, numbers = re.findall(r"\bclrs_kernel\s*\(([^)]*)\)", preprocessed)[0].split(",")
    arguments = "".join(f"buffers[{i}], " for i in range(len(buffers)))
    return f"""
#pragma clang attribute pop
_Static_assert(INDEX_SIZE == 8, "the host passes its numbers as they are");
void {name}(global void *const *buffers, const {numbers.split()[-2]} *numbers) {{ clrs_kernel({arguments}*numbers); }}
"""


def target_options(cpu: str, system: str) -> list[str]:
    if system == "windows":
        return ["-target", f"{cpu}-w64-windows-gnu"]
    if system == "darwin":
        return ["-target", "arm64-apple-macos11" if cpu == "aarch64" else "x86_64-apple-macos10.13"]
    # Without the last, Arm's atomics would be calls into a run-time library.
    return ["-target", f"{cpu}-unknown-{system}", "-fPIC", *(["-mno-outline-atomics"] if cpu == "aarch64" else [])]


class Compiler:
    def __init__(self, clang: list[str], cache: Path) -> None:
        self.clang = clang
        self.cache = cache
        self.prelude = make_prelude()
        self.identity = run([*clang, "--version"]).splitlines()[0] + make_entry("clrs_kernel(a b)", "")
        self.used: set[Path] = set()

    def compile(self, variant: Variant, options: list[str]) -> str:
        """Returns the name of the variant's entry. Its object is that name with ".o", in the cache.

        The name is a hash of the preprocessed source, which edits to comments and to other variants' branches leave
        alone. Preprocessing takes time too, so a small file leads from the hash of the plain source to that name.
        """
        source = self.prelude + variant.source
        shortcut = self.cache / f"{digest(self.identity, *options, source)}.name"
        name = shortcut.read_text() if shortcut.exists() else ""
        with tempfile.TemporaryDirectory(dir=self.cache) as folder:
            partial = Path(folder, "partial")
            if not (self.cache / f"{name}.o").exists():
                preprocessed = run([*self.clang, *options, "-E", "-P", "-"], source)
                name = f"clrs_kernel_{digest(self.identity, *options, *preprocessed.split())}"
                if not (self.cache / f"{name}.o").exists():
                    run([*self.clang, *options, "-c", "-o", str(partial), "-"], source + make_entry(preprocessed, name))
                    partial.replace(self.cache / f"{name}.o")
                partial.write_text(name)
                partial.replace(shortcut)
        self.used |= {shortcut, self.cache / f"{name}.o"}
        return name


def make_table(entries: dict[Variant, str]) -> str:
    lines = ["/* Written by compile_kernels.py. */", '#include "lib/device/host/compiled.h"', ""]
    lines += [f"clrs_entry {name};" for name in sorted(set(entries.values()))]
    sets = []
    for instruction_set in sorted({variant.instruction_set for variant in entries}):
        table = instruction_set.replace(".", "_")
        own = sorted((each for each in entries if each.instruction_set == instruction_set), key=lambda each: each.hash)
        lines += ["", f"static const clrs_compiled_kernel {table}[] = {{"]
        for variant in own:
            constants = ",".join(map(str, variant.constants))
            lines.append(f'    {{UINT64_C({variant.hash}), {entries[variant]}, "{variant.file}", {{{constants}}}}},')
        lines.append("};")
        sets.append(f"    [CLRS_{table.upper()}] = {{{table}, {len(own)}}},")
    return "\n".join(
        [*lines, "", "const clrs_compiled_set clrs_compiled_sets[CLRS_INSTRUCTION_SETS] = {", *sets, "};\n"]
    )


def write_archive(archiver: list[str], archive: Path, objects: list[str]) -> None:
    archive.unlink(missing_ok=True)
    for first in range(0, len(objects), 200):  # Windows limits the length of a command.
        run([*archiver, "qcs", str(archive), *objects[first : first + 200]])


def choose_sets(wanted: str, cpu: str, print_catalog: str) -> list[str]:
    known = list(INSTRUCTION_SETS[cpu])
    if wanted == "all":
        return known
    chosen = (run([print_catalog]).strip() or known[0]) if wanted == "native" else wanted
    if chosen not in known:
        sys.exit(f"{chosen} is no instruction set of {cpu}, which has {', '.join(known)}")
    return [chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("archive", type=Path)
    parser.add_argument("--print-catalog", required=True)
    parser.add_argument("--clang", action="append", required=True, help="once for each word of the command")
    parser.add_argument("--archiver", action="append", required=True, help="likewise")
    parser.add_argument("--cpu", required=True, choices=INSTRUCTION_SETS)
    parser.add_argument("--system", required=True)
    parser.add_argument("--sets", required=True, help="native, all, or the name of one")
    parser.add_argument("--sample", type=int, default=1, help="compile only one variant in so many")
    parser.add_argument("--check-addresses", action="store_true", help="instrument a sample for AddressSanitizer")
    given = parser.parse_args()

    shared_cache = os.environ.get("CLRS_OBJECT_CACHE")
    cache = Path(shared_cache or given.archive.with_name("objects"))
    cache.mkdir(parents=True, exist_ok=True)
    compiler = Compiler(given.clang, cache)
    print_catalog = os.path.abspath(given.print_catalog)

    jobs = {}
    for name in choose_sets(given.sets, given.cpu, print_catalog):
        variants = sample_of(list_variants(print_catalog, name), given.sample)
        checked = set(sample_of(variants, ADDRESS_CHECKED_SHARE) if given.check_addresses else [])
        options = OPTIONS + target_options(given.cpu, given.system) + INSTRUCTION_SETS[given.cpu][name]
        jobs.update({each: options + (ADDRESS_CHECK if each in checked else STACK_CHECK) for each in variants})

    print(f"Compiling the built-in device's {len(jobs)} kernels, which takes minutes the first time.", flush=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()) as threads:
        entries = dict(zip(jobs, threads.map(compiler.compile, jobs, jobs.values())))

    write_archive(given.archiver, given.archive, [str(cache / f"{name}.o") for name in sorted(set(entries.values()))])
    given.table.write_text(make_table(entries))
    if not shared_cache:
        for stale in {*cache.glob("*.o"), *cache.glob("*.name")} - compiler.used:
            stale.unlink()


if __name__ == "__main__":
    main()
