"""Checks that the folders of lib/ include each other one way only, and that no files of it include each other."""

import graphlib
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["base", "job", "plan", "device", "program", "run", "host", "check", "api"]  # each may include those before it
DRIVER_CALL = re.compile(r"\b(clrs_cl\.|CLRS_CALL\(|cl[A-Z]\w+\(|cu[A-Z]\w+\(|nvrtc[A-Z]\w+\()")

faults = []
includes: dict[str, set[str]] = {}  # a source file and its header count as one
for path in sorted(ROOT.glob("lib/**/*.[ch]")):
    name = path.relative_to(ROOT).as_posix()
    layer = name.split("/")[1]
    text = re.sub(r"/\*.*?\*/", "", path.read_text(), flags=re.DOTALL)
    if layer != "device" and DRIVER_CALL.search(text):
        faults.append(f"{name} calls a driver")
    for included in re.findall(r'#include "(lib/.*)\.h"', text):
        if LAYERS.index(included.split("/")[1]) > LAYERS.index(layer):
            faults.append(f"{name} includes {included}.h, from a higher layer")
        if included != name[:-2]:
            includes.setdefault(name[:-2], set()).add(included)
try:
    graphlib.TopologicalSorter(includes).prepare()
except graphlib.CycleError as error:
    faults.append("these include each other: " + ", ".join(error.args[1]))
sys.exit("\n".join(faults) or 0)
