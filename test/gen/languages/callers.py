"""Writes the code that calls each output as a user would, on one record of test/gen/cases.h.

It spells each language by itself, and takes nothing from the generator's tables. The code reads and writes
`records`, whose slots are one 64-bit integer in the C family, and two 32-bit ones in a shader.
A narrower key is at the start of its slot, so the machine has to be little-endian.
"""

from __future__ import annotations

from dataclasses import dataclass


@dataclass
class Layout:
    """How many records each case has, how many slots each record has, and where its parts start."""

    trials: int
    size: int
    count: int
    rank: int
    keys: int
    results: int
    extra: int


@dataclass
class Case:
    command: str
    name: str
    key: str  # "f32", ..., or "pair" for the struct
    length: int
    lanes: int
    in_vector: int  # the vector's lanes, or 0
    payload: str
    takes_rank: int
    takes_count: int

    @property
    def what(self) -> str:
        return self.command.split()[1]


class C:
    """C, CUDA and Metal. The other languages override what differs."""

    uint = "uint32_t"
    pair = "struct pair { unsigned key, tag; };\n"

    def __init__(self, long: str = "long") -> None:
        self.long = long

    def type(self, key: str, lanes: int = 0) -> str:
        bits = key.lstrip("iubf")
        if key == "pair":
            return "struct pair"
        if key in ("f32", "f64"):
            return ("float" if key == "f32" else "double") + str(lanes or "")
        unsigned = "" if key.startswith("i") else "u"
        if lanes:
            return unsigned + {"8": "char", "16": "short", "32": "int", "64": self.long}[bits] + str(lanes)
        return f"{unsigned}int{bits}_t"

    def function(self, name: str, body: str) -> str:
        return f"static HOST_AND_DEVICE inline void {name}(uint64_t *records, uint32_t at)\n{{\n{body}}}\n"

    def variable(self, type_: str, name: str, length: int = 0) -> str:
        return f"{type_} {name}[{length}];" if length else f"{type_} {name};"

    def for_each(self, end: str) -> str:
        return f"for ({self.uint} i = 0u; i < {end}; i++)"

    def changed(self, array: str) -> str:
        return array

    def number(self, slot: str) -> str:
        return f"(uint32_t)records[{slot}]"

    def read(self, target: str, key: str, slot: str) -> str:
        if key == "pair":
            return f"{target}.key = {self.number(slot)}; {target}.tag = (uint32_t)(records[{slot}] >> 32);"
        return f"{{ {self.type(key)} bits; memcpy(&bits, &records[{slot}], sizeof bits); {target} = bits; }}"

    def write(self, slot: str, key: str, value: str) -> str:
        if key == "pair":
            return f"records[{slot}] = (uint64_t){value}.tag << 32 | {value}.key;"
        return f"{{ const {self.type(key)} bits = {value}; memcpy(&records[{slot}], &bits, sizeof bits); }}"


class Glsl(C):
    uint = "uint"
    pair = "struct pair { highp uint key; highp uint tag; };\n"
    scalars = (("i32", "int", "ivec{}"), ("u32", "uint", "uvec{}"), ("f32", "float", "vec{}"))
    to_float, from_float = "uintBitsToFloat", "floatBitsToUint"

    def type(self, key: str, lanes: int = 0) -> str:
        names = (vector.format(lanes) if lanes else scalar for name, scalar, vector in self.scalars if name == key)
        return next(names, key)

    def function(self, name: str, body: str) -> str:
        return f"void {name}(uint at)\n{{\n{body}}}\n"

    def number(self, slot: str) -> str:
        return f"records[2u * ({slot})]"

    def read(self, target: str, key: str, slot: str) -> str:
        if key == "pair":
            return f"{target}.key = {self.number(slot)}; {target}.tag = records[2u * ({slot}) + 1u];"
        return f"{target} = {self.to_float if key == 'f32' else self.type(key)}({self.number(slot)});"

    def write(self, slot: str, key: str, value: str) -> str:
        if key == "pair":
            return f"{self.number(slot)} = {value}.key; records[2u * ({slot}) + 1u] = {value}.tag;"
        return f"{self.number(slot)} = {self.from_float if key == 'f32' else self.uint}({value});"


class Hlsl(Glsl):
    pair = "struct pair { uint key; uint tag; };\n"
    scalars = (("i32", "int", "int{}"), ("u32", "uint", "uint{}"), ("f32", "float", "float{}"))
    to_float, from_float = "asfloat", "asuint"


class Wgsl(Glsl):
    uint = "u32"
    pair = "struct pair { key: u32, tag: u32 }\n"
    scalars = (("i32", "i32", "vec{}<i32>"), ("u32", "u32", "vec{}<u32>"), ("f32", "f32", "vec{}<f32>"))
    to_float, from_float = "bitcast<f32>", "bitcast<u32>"

    def function(self, name: str, body: str) -> str:
        return f"fn {name}(at: u32)\n{{\n{body}}}\n"

    def variable(self, type_: str, name: str, length: int = 0) -> str:
        return f"var {name}: array<{type_}, {length}>;" if length else f"var {name}: {type_};"

    def for_each(self, end: str) -> str:
        return f"for (var i = 0u; i < {end}; i++)"

    def changed(self, array: str) -> str:
        return "&" + array


class Caller:
    """The statements that call one case. A payload carries the position of its key."""

    def __init__(self, language: C, layout: Layout, case: Case) -> None:
        self.language, self.layout, self.case = language, layout, case
        self.count = language.number(f"at + {layout.count}u")
        self.payload_key = {"uchar": "u8", "uint": "u32"}.get(case.payload, case.payload)

    def parts(self, name: str, index: int) -> list[tuple[str, int]]:
        """Each scalar of key number `index`, which is in `name`, with its place among the keys of a record."""
        lanes = self.case.lanes
        return [(f"{name}.{'xyzw'[lane]}", index * lanes + lane) for lane in range(lanes)] or [(name, index)]

    def keys(self) -> list[tuple[str, int]]:
        if self.case.in_vector:
            return [(f"a.{'xyzw'[lane]}", lane) for lane in range(self.case.in_vector)]
        return [part for i in range(self.case.length) for part in self.parts(f"a[{i}]", i)]

    def payload_type(self) -> str:
        return self.language.type("pair" if self.payload_key.endswith("pair") else self.payload_key)

    def set_payload(self, target: str, position: str) -> str:
        if self.payload_key.endswith("pair"):
            return f"{target}.key = 0u; {target}.tag = {position};"
        is_c = not isinstance(self.language, Glsl)
        return f"{target} = ({self.payload_type()})({position});" if is_c else f"{target} = {position};"

    def write_payloads(self) -> list[str]:
        member = ".tag" if self.payload_key.endswith("pair") else ""
        slots = range(self.case.length if self.case.payload else 0)
        key = "u32" if member else self.payload_key
        return [self.language.write(f"at + {self.layout.extra + i}u", key, f"v[{i}]{member}") for i in slots]

    def call(self) -> tuple[list[str], list[tuple[str, int]]]:
        """The statements of the call, and where its results are."""
        language, case = self.language, self.case
        returns = case.what != "sort"
        arguments = ["a" if returns or case.in_vector else language.changed("a")]
        arguments += [language.changed("v")] if case.payload else []
        arguments += [language.number(f"at + {self.layout.rank}u")] if case.takes_rank else []
        arguments += [self.count] if case.takes_count else []
        call = f"{case.name}({', '.join(arguments)});"
        if returns:
            result = language.variable(language.type(case.key, case.lanes), "result")
            return [result, "result = " + call], self.parts("result", 0)
        return [("a = " if case.in_vector else "") + call], self.keys()

    def offer(self) -> tuple[list[str], list[tuple[str, int]]]:
        """The same for topk, whose slots start out holding keys that it has to ignore."""
        language, case = self.language, self.case
        body = [language.variable(language.type(case.key), "x")]
        body += [language.read("x", case.key, f"at + {self.layout.keys}u + i")]
        if case.payload:
            body += [language.variable(self.payload_type(), "id"), self.set_payload("id", "i")]
            body += [f"{case.name}({language.changed('a')}, {language.changed('v')}, i, x, id);"]
        else:
            body += [f"{case.name}({language.changed('a')}, i, x);"]
        return [language.for_each(self.count) + " {", *body, "}"], self.keys()

    def function(self) -> str:
        """Defines run_NAME, which runs the case on the record that starts at slot `at`."""
        language, layout, case = self.language, self.layout, self.case
        key_type = language.type(case.key, case.lanes or case.in_vector)
        lines = [language.variable(key_type, "a", 0 if case.in_vector else case.length)]
        lines += [language.read(key, case.key, f"at + {layout.keys + i}u") for key, i in self.keys()]
        if case.payload:
            lines += [language.variable(self.payload_type(), "v", case.length)]
            lines += [self.set_payload(f"v[{i}]", f"{i}u") for i in range(case.length)]
        call, results = self.offer() if case.what == "topk" else self.call()
        lines += call
        lines += [language.write(f"at + {layout.results + i}u", case.key, result) for result, i in results]
        lines += self.write_payloads()
        return language.function("run_" + case.name, "".join(f"    {line}\n" for line in lines))
