"""check.py BUILD CHECK...: compiles and runs what clrs-gen prints in other languages than OpenCL C.

BUILD is a build folder that has clrs-gen, gen-trials and gen-prove. The checks are listed at the end of this file.
"""

from __future__ import annotations

import ctypes
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from callers import C, Caller, Case, Glsl, Hlsl, Layout, Wgsl

BUILD = Path(sys.argv[1]).resolve()
HERE = Path(__file__).resolve().parent
LANGUAGES = ["opencl", "c", "cuda", "glsl", "hlsl", "wgsl", "metal", "json"]
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Wundef", "-Werror"]
USERS_MACROS = ["T", "N", "swap", "a", "b", "i", "j", "k", "n", "t", "v", "rank", "CE", "type", "lane"]
# Shaders take long to compile one by one, and longer still all in one.
CASES_A_SHADER = 8


def run(*command: str | Path, stdin: bytes = b"", merge: bool = False) -> bytes:
    errors = subprocess.STDOUT if merge else None
    done = subprocess.run(command, input=stdin, stdout=subprocess.PIPE, stderr=errors, check=False)
    if done.returncode:
        sys.exit(f"{done.stdout[:6000].decode(errors='replace')}FAILED: {' '.join(map(str, command))[:300]}")
    return done.stdout


def generate(*words: str) -> str:
    return run(BUILD / "gen/cli/clrs-gen", *words).decode()


class Trials:
    """The cases of one language, their outputs, and records to run them on."""

    def __init__(self, name: str, language: C) -> None:
        self.name, self.language = name, language
        layout, *cases = (json.loads(line) for line in self.tool("list").splitlines())
        self.layout = Layout(**layout)
        self.cases = [Case(**case) for case in cases]
        self.records = self.tool("draw")
        self.case_slots = self.layout.trials * self.layout.size

    def tool(self, action: str, stdin: bytes = b"") -> bytes:
        return run(BUILD / "test/gen/gen-trials", action, str(LANGUAGES.index(self.name)), stdin=stdin)

    def outputs(self, cases: list[Case]) -> str:
        """Where there is a preprocessor, each output comes twice, after macros with names that users are fond of."""
        outputs = [generate(*shlex.split(case.command)[1:]) for case in cases]
        for case, output in zip(cases, outputs):
            defined, removed = (
                set(re.findall(rf"^#{word} (\w+)", output, re.MULTILINE)) for word in ("define", "undef")
            )
            if len(defined - removed) > 1:
                sys.exit(f"FAILED: more macros than the guard are left behind by {case.command}")
        if self.name == "wgsl":
            return self.language.pair + "".join(outputs)
        return (
            self.language.pair
            + "".join(f"#define {name} )(\n" for name in USERS_MACROS)
            + "".join(output * 2 for output in outputs)
            + "".join(f"#undef {name}\n" for name in USERS_MACROS)
        )

    def callers(self, cases: list[Case]) -> str:
        return "".join(Caller(self.language, self.layout, case).function() for case in cases)

    def judge(self, records: bytes, how: str) -> None:
        self.tool("judge", records)
        print(f"{self.name}: {len(self.cases)} outputs are right, {how}", flush=True)


def program(trials: Trials, opening: str) -> str:
    """A program of the C family that runs every record of its standard input, and writes it to standard output."""
    callers = ", ".join("run_" + case.name for case in trials.cases)
    return f"""{opening}
{trials.outputs(trials.cases)}
#include <stdio.h>
#include <string.h>
{trials.callers(trials.cases)}
int main(void)
{{
    void (*const callers[])(uint64_t *, uint32_t) = {{{callers}}};
    uint64_t record[{trials.layout.size}];
    for (size_t i = 0; fread(record, sizeof record, 1, stdin) == 1; i++) {{
        callers[i / {trials.layout.trials}](record, 0);
        fwrite(record, sizeof record, 1, stdout);
    }}
    return 0;
}}
"""


def compile_and_run(trials: Trials, source: str, *compiler: str) -> None:
    run(*compiler, *WARNINGS, "-DHOST_AND_DEVICE=", "-o", "program", "-", stdin=source.encode())
    trials.judge(run("./program", stdin=trials.records), "by " + " ".join(compiler).replace(f" -I{HERE}", ""))


def check_c() -> None:
    trials = Trials("c", C())
    compile_and_run(trials, program(trials, "#include <stdint.h>"), "cc", "-xc", "-std=c99")
    # Each output includes what it needs.
    for key in ["i8", "f64"]:
        alone = generate("median", "--language=c", "--type", key, "--length=4")
        alone += generate("topk", "--language=c", "--type", key, "--length=4")
        run("cc", "-xc", "-std=c99", *WARNINGS, "-fsyntax-only", "-", stdin=alone.encode())


def check_cpp() -> None:
    """The same outputs as C++, optimised, and with a trap for undefined behaviour."""
    trials = Trials("c", C())
    source = program(trials, "#include <stdint.h>")
    compile_and_run(trials, source, "g++", "-xc++", "-std=c++11", "-O2")
    compile_and_run(trials, source, "clang++", "-xc++", "-std=c++20", "-fsanitize=undefined", "-fsanitize-trap=all")


def check_metal() -> None:
    """As plain C++, and then along the branches that only Apple's compiler takes, with a stand-in for its header."""
    trials = Trials("metal", C())
    source = program(trials, '#include "metal/vectors.hpp"')
    compiler = ["clang++", "-xc++", "-std=c++14", f"-I{HERE}"]
    compile_and_run(trials, source, *compiler)
    os.environ["CPATH"] = str(HERE / "metal")
    compile_and_run(trials, source, *compiler, "-D__METAL_VERSION__=200")
    del os.environ["CPATH"]


def check_cuda() -> None:
    """Runs on the host. For the device, each output gets a kernel, and none of them may have a stack frame."""
    if not shutil.which("nvcc"):
        print("cuda: SKIPPED, since there is no nvcc")
        return
    trials = Trials("cuda", C(long="longlong"))
    source = program(trials, "#include <stdint.h>\n#define HOST_AND_DEVICE __host__ __device__")
    for case in trials.cases:
        source += f'extern "C" __global__ void kernel_{case.name}(uint64_t *all) {{ run_{case.name}(all, 0); }}\n'
    source += 'extern "C" __global__ void control(int *p) { int a[64] = {}; a[p[0]] = 1; a[p[1]]++; *p = a[p[2]]; }\n'
    Path("program.cu").write_text(source)
    options = ["-arch=sm_90", "--Werror=all-warnings", "-Xptxas=-v", "-Xcompiler=-Wall,-Wextra,-Werror"]
    log = run("nvcc", *options, "-o", "program", "program.cu", merge=True).decode()
    frames = dict(re.findall(r"Function properties for (\w+)\s+(\d+) bytes stack frame", log))
    if frames["control"] == "0":
        sys.exit("FAILED: the control, which indexes an array at run time, shows no stack frame")
    if spilled := [case.command for case in trials.cases if frames["kernel_" + case.name] != "0"]:
        sys.exit("FAILED: these have a stack frame:\n" + "\n".join(spilled))
    trials.judge(run("./program", stdin=trials.records), "on the host, and have no stack frame on the device")


def device_program(trials: Trials) -> str:
    """For NVRTC, which has no headers. The callers' integers are defined only after the outputs."""
    source = trials.outputs(trials.cases) + "#define HOST_AND_DEVICE __device__\n"
    for bits, name in [(8, "char"), (16, "short"), (32, "int"), (64, "long long")]:
        source += f"typedef signed {name} int{bits}_t;\ntypedef unsigned {name} uint{bits}_t;\n"
    source += trials.callers(trials.cases)
    for i, case in enumerate(trials.cases):
        at = f"{i * trials.case_slots}u + threadIdx.x * {trials.layout.size}u"
        source += f'extern "C" __global__ void kernel_{case.name}(uint64_t *all) {{ run_{case.name}(all, {at}); }}\n'
    return source


def check_nvrtc() -> None:
    """With the NVRTC of PyPI's nvidia-cuda-nvrtc."""
    folder = next(Path(entry, "nvidia/cu13/lib") for entry in sys.path if Path(entry, "nvidia/cu13/lib").is_dir())
    ctypes.CDLL(str(next(folder.glob("libnvrtc-builtins.so.*"))))
    nvrtc = ctypes.CDLL(str(folder / "libnvrtc.so.13"))
    trials = Trials("cuda", C(long="longlong"))
    handle, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(ctypes.byref(handle), device_program(trials).encode(), b"program.cu", 0, None, None)
    status = nvrtc.nvrtcCompileProgram(handle, 1, (ctypes.c_char_p * 1)(b"--gpu-architecture=compute_75"))
    nvrtc.nvrtcGetProgramLogSize(handle, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value + 1)
    nvrtc.nvrtcGetProgramLog(handle, log)
    if status or log.value:
        sys.exit(f"{log.value[:6000].decode()}FAILED: NVRTC")
    print(f"cuda: {len(trials.cases)} outputs compile under NVRTC, with no header and no warning")


def check_cupy() -> None:
    """Needs CuPy and a GPU, so it runs only when it is named."""
    import cupy

    trials = Trials("cuda", C(long="longlong"))
    module = cupy.RawModule(code=device_program(trials))
    records = cupy.frombuffer(trials.records, dtype="uint64")
    for case in trials.cases:
        module.get_function("kernel_" + case.name)((1,), (trials.layout.trials,), (records,))
    trials.judge(records.get().tobytes(), "on the GPU, through CuPy")


def try_names(language: str, headers: str, *compiler: str) -> None:
    """Offers every word of the headers as a name. The outputs of those that are not refused must compile."""
    text = run(*compiler, "-E", "-dD", "-P", "-", stdin=headers.encode()).decode()
    names = sorted(set(re.findall(r"\b(?!__)[A-Za-z_]\w*", text)))
    command = [str(BUILD / "gen/cli/clrs-gen"), "sort", "--language", language, "--type=f32", "--length=1", "--name"]
    outputs = [subprocess.run([*command, name], capture_output=True, check=False).stdout for name in names]
    refused = outputs.count(b"")
    if "NULL" not in names or not 0 < refused < len(names):
        sys.exit(f"FAILED: {refused} of {len(names)} names are refused in {language}")
    run(*compiler, "-Werror", "-fsyntax-only", "-", stdin=headers.encode() + b"".join(outputs))
    print(f"{language}: of the {len(names)} words in its headers, {refused} are refused as names and the rest compile")


def check_names() -> None:
    try_names("c", "#include <stdbool.h>\n#include <stdint.h>\n#include <string.h>\n", "cc", "-xc")
    opencl = ["-xcl", "-cl-std=CL1.2", "-target", "nvptx64-nvidia-nvcl", "-cl-no-stdinc", "-ferror-limit=0"]
    try_names("opencl", "#include <opencl-c.h>\n", "clang", *opencl)


def run_shaders(trials: Trials, shader: Callable[[str, str], str | bytes]) -> None:
    """`shader` makes WGSL or SPIR-V from some definitions and the body of `main`, in which `trial` is given."""
    # Lavapipe's optimiser would take most of the time. It also wants a folder for sockets, and leaves a cache.
    os.environ.update(GALLIVM_PERF="nopt", MESA_SHADER_CACHE_DISABLE="true", XDG_RUNTIME_DIR=os.getcwd())
    import wgpu

    adapters = wgpu.gpu.enumerate_adapters_sync()
    lavapipe = [a for a in adapters if "llvmpipe" in a.info["device"] and a.info["backend_type"] == "Vulkan"]
    if not lavapipe:
        sys.exit("FAILED: Vulkan has no lavapipe device")
    device = lavapipe[0].request_device_sync()
    results = []
    for first in range(0, len(trials.cases), CASES_A_SHADER):
        cases = trials.cases[first : first + CASES_A_SHADER]
        calls = "".join(
            f"run_{case.name}({i * trials.case_slots}u + trial * {trials.layout.size}u);\n"
            for i, case in enumerate(cases)
        )
        module = device.create_shader_module(code=shader(trials.outputs(cases) + trials.callers(cases), calls))
        pipeline = device.create_compute_pipeline(layout="auto", compute={"module": module, "entry_point": "main"})
        records = trials.records[8 * first * trials.case_slots : 8 * (first + len(cases)) * trials.case_slots]
        buffer = device.create_buffer_with_data(data=records, usage="STORAGE|COPY_SRC")
        entries = [{"binding": 0, "resource": {"buffer": buffer, "offset": 0, "size": buffer.size}}]
        encoder = device.create_command_encoder()
        compute = encoder.begin_compute_pass()
        compute.set_pipeline(pipeline)
        compute.set_bind_group(0, device.create_bind_group(layout=pipeline.get_bind_group_layout(0), entries=entries))
        compute.dispatch_workgroups(trials.layout.trials)
        compute.end()
        device.queue.submit([encoder.finish()])
        results.append(bytes(device.queue.read_buffer(buffer)))
    trials.judge(b"".join(results), "on lavapipe")


def glslang(source: str, *options: str) -> str:
    """Fails at a warning too."""
    Path("shader").write_text(source)
    log = run("glslangValidator", *options, "shader", merge=True).decode()
    if "WARNING" in log:
        sys.exit("FAILED: " + log[log.index("WARNING") :][:2000])
    return log


def check_glsl() -> None:
    def shader(definitions: str, calls: str) -> bytes:
        source = "#version 450\nlayout(std430, binding = 0) buffer Records { uint records[]; };\n" + definitions
        source += f"void main() {{ uint trial = gl_GlobalInvocationID.x;\n{calls}}}\n"
        glslang(source, "-V", "-S", "comp", "-o", "shader.spv")
        return Path("shader.spv").read_bytes()

    trials = Trials("glsl", Glsl())
    run_shaders(trials, shader)
    # ES 3.00 has no compute shaders. A fragment shader has no default precision for floats, and mediump for integers.
    source = f"#version 300 es\n{trials.outputs(trials.cases)}void main() {{}}\n"
    tree = glslang(source, "-S", "frag", "-i", "--keep-uncalled")
    if "highp" not in tree or "mediump" in tree or "lowp" in tree:
        sys.exit("FAILED: something has less than full precision in ES 3.00")
    print("glsl: they also compile as ES 3.00, in full precision")


def check_hlsl() -> None:
    def shader(definitions: str, calls: str) -> bytes:
        source = "RWStructuredBuffer<uint> records : register(u0);\n" + definitions
        source += f"[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {{ uint trial = id.x;\n{calls}}}\n"
        glslang(source, "-V", "-D", "-e", "main", "-S", "comp", "-Od", "-o", "shader.spv")
        return Path("shader.spv").read_bytes()

    run_shaders(Trials("hlsl", Hlsl()), shader)


def check_wgsl() -> None:
    def shader(definitions: str, calls: str) -> str:
        return (
            f"@group(0) @binding(0) var<storage, read_write> records: array<u32>;\n{definitions}"
            "@compute @workgroup_size(1) fn main(@builtin(global_invocation_id) id: vec3<u32>)\n"
            f"{{ let trial = id.x;\n{calls}}}\n"
        )

    run_shaders(Trials("wgsl", Wgsl()), shader)


def prove(length: int, first: int, count: int, *words: str) -> None:
    """Proves that the network which these words ask for leaves `count` ranks from `first` on their wires."""
    network = json.loads(generate(*words, "--language=json", f"--length={length}"))
    layers = network["layers"]
    wires = [[wire for pair in layer for wire in pair] for layer in layers]
    if network != {"inputs": length, "layers": layers} or any(not w or len(set(w)) != len(w) for w in wires):
        sys.exit(f"FAILED: other members, or a layer that is empty or uses a wire twice: {words} of {length}")
    pairs = [wire for layer in layers for lesser, greater in layer for wire in (lesser, greater)]
    if "--descending" in words:  # upside down, it is an ascending network
        pairs, first = [length - 1 - wire for wire in pairs], length - first - count
    run(BUILD / "test/gen/gen-prove", *map(str, [length, first, count, *pairs]))


def check_json() -> None:
    lengths = [1, 2, 3, 8, 9, 16, 25, 81, 121, 128]
    for length in lengths:
        prove(length, 0, length, "sort")
        prove(length, (length - 1) // 2, 2 - length % 2, "median")
    for length in lengths[:6]:
        prove(length, 0, length, "sort", "--descending", "--type=f32")
        prove(length, 0, length, "sort", "--network=odd-even")
        prove(length, length // 2, 1, "median", "--median=upper")
        prove(length, length // 3, 1, "select", f"--rank={length // 3}")
        prove(length, length // 3, 1, "select", f"--rank={length // 3}", "--descending")
    if subprocess.run([BUILD / "test/gen/gen-prove", "3", "0", "3", "0", "1", "1", "2"], check=False).returncode == 0:
        sys.exit("FAILED: the control, a network that lacks a comparator, was proved")
    print(f"json: {2 * len(lengths) + 5 * 6} networks are proved")


CHECKS = {
    "c": check_c,
    "c++": check_cpp,
    "cuda": check_cuda,
    "nvrtc": check_nvrtc,
    "names": check_names,
    "glsl": check_glsl,
    "hlsl": check_hlsl,
    "wgsl": check_wgsl,
    "metal": check_metal,
    "json": check_json,
}
ON_REQUEST = {"cupy": check_cupy}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for check in sys.argv[2:] or CHECKS:
            (CHECKS | ON_REQUEST)[check]()
