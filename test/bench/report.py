"""Turns the TSVs of clrs-bench and its peers into a Markdown table or an SVG plot, on standard output."""

import argparse
import csv
import math
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatchcase
from html import escape
from pathlib import Path

OURS = "clrs"
WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM = 820, 440, 60, 670, 56, 390
COLOURS = ["#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8c564b", "#6a3d9a"]
OUR_COLOUR, COPY_COLOUR = "#0050b0", "#555555"


@dataclass(frozen=True)
class Row:
    case: str
    implementation: str
    ms: float
    copy_ms: float
    target: float
    device: str

    @property
    def ratio(self) -> float:
        return self.ms / self.copy_ms

    @property
    def length(self) -> int:
        return int(self.case.partition("/")[2])


def read_rows(path: Path) -> Iterator[Row]:
    with path.open(newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            ms, copy_ms, target = float(row["ms"]), float(row["copy_ms"]), float(row["target"])
            yield Row(row["case"], row["implementation"], ms, copy_ms, target, row["device"])


def implementations(rows: list[Row]) -> list[str]:
    """Ours, then the others as they come."""
    return list(dict.fromkeys([OURS] + [row.implementation for row in rows]))


def table(rows: list[Row]) -> Iterator[str]:
    """Every time as a ratio to the copy's, with the least of each case in bold."""
    names = implementations(rows)
    cases: dict[str, dict[str, Row]] = {}
    for row in rows:
        cases.setdefault(row.case, {})[row.implementation] = row
    yield "| " + " | ".join(["case", "copy ms", "target", *names]) + " |"
    yield "|---|" + "--:|" * (len(names) + 2)
    for case, timed in cases.items():
        first = timed.get(OURS) or next(iter(timed.values()))
        target = f"{first.target:.2f}{' (missed)' if first.ratio > first.target else ''}" if first.target else ""
        least = min(row.ratio for row in timed.values())
        cells = {name: f"{row.ratio:.{2 if row.ratio < 10 else 1}f}" for name, row in timed.items()}
        for name, row in timed.items():
            if row.ratio == least and len(timed) > 1:
                cells[name] = f"**{cells[name]}**"
        yield "| " + " | ".join([case, f"{first.copy_ms:.3g}", target, *(cells.get(n, "") for n in names)]) + " |"


@dataclass(frozen=True)
class LogAxis:
    low: float
    high: float
    start: float
    end: float

    def place(self, value: float) -> float:
        return self.start + (self.end - self.start) * math.log(value / self.low) / math.log(self.high / self.low)


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {attributes}>{escape(words)}</text>'


def grid(across: LogAxis, up: LogAxis) -> Iterator[str]:
    for length in (1 << power for power in range(32)):
        if across.low <= length <= across.high:
            yield f'<path d="M{across.place(length):.1f} {TOP}V{BOTTOM}" stroke="#e4e4e4"/>'
            yield text(across.place(length), BOTTOM + 18, str(length), 'text-anchor="middle"')
    for ms in (step * 10.0**power for power in range(-4, 7) for step in (1, 2, 5)):
        if up.low <= ms <= up.high:
            yield f'<path d="M{LEFT} {up.place(ms):.1f}H{RIGHT}" stroke="#e4e4e4"/>'
            yield text(LEFT - 8, up.place(ms) + 4, f"{ms:g}", 'text-anchor="end"')
    yield text((LEFT + RIGHT) / 2, BOTTOM + 38, "keys in each array", 'text-anchor="middle"')
    yield text(LEFT - 8, TOP - 4, "ms", 'text-anchor="end"')


def plot(rows: list[Row], title: str) -> Iterator[str]:
    """Time against length, both logarithmic: a line for each implementation, and one for the copy."""
    lines = {
        name: sorted({row.length: row.ms for row in rows if row.implementation == name}.items())
        for name in implementations(rows)
    }
    lines["copy"] = sorted({row.length: row.copy_ms for row in rows}.items())
    times = [ms for points in lines.values() for _, ms in points]
    shortest, longest = lines["copy"][0][0], lines["copy"][-1][0]
    across = LogAxis(shortest, max(longest, 2 * shortest), LEFT, RIGHT)
    up = LogAxis(min(times) / 1.5, max(times) * 1.3, BOTTOM, TOP)

    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield text(LEFT, 22, title, 'font-size="16" font-weight="bold"')
    yield text(LEFT, 40, rows[0].device, f'fill="{COPY_COLOUR}"')
    yield from grid(across, up)
    # The legend is in the order of the lines' heights.
    drawn = [name for name, points in lines.items() if points]
    by_height = sorted(drawn, key=lambda name: -sum(math.log(ms) for _, ms in lines[name]) / len(lines[name]))
    for row, name in enumerate(by_height):
        colour = {OURS: OUR_COLOUR, "copy": COPY_COLOUR}.get(name, COLOURS[(drawn.index(name) - 1) % len(COLOURS)])
        dashes = ' stroke-dasharray="5 4"' if name == "copy" else ""
        stroke = f'fill="none" stroke="{colour}" stroke-width="{3 if name == OURS else 1.6}"{dashes}'
        places = [(across.place(length), up.place(ms)) for length, ms in lines[name]]
        yield f'<polyline points="{" ".join(f"{x:.1f},{y:.1f}" for x, y in places)}" stroke-linejoin="round" {stroke}/>'
        if name != "copy" and len(places) < 32:
            yield "".join(f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.5" fill="{colour}"/>' for x, y in places)
        yield f'<path d="M{RIGHT + 10} {TOP + 10 + 20 * row}h20" {stroke}/>'
        yield text(RIGHT + 35, TOP + 14 + 20 * row, name)
    yield "</svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", choices=["table", "plot"])
    parser.add_argument("tsv", type=Path, nargs="+", help="where a case comes twice, the later row counts")
    parser.add_argument("--cases", nargs="+", metavar="PATTERN", help="default: all in a table, 'sort-f32/*' in a plot")
    parser.add_argument("--without", nargs="+", default=[], metavar="IMPLEMENTATION")
    parser.add_argument("--title", default="Time to sort a batch of floats")
    arguments = parser.parse_args()
    patterns: list[str] = arguments.cases or ["*" if arguments.output == "table" else "sort-f32/*"]

    rows: list[Row] = []
    for path in arguments.tsv:
        try:
            rows += read_rows(path)
        except OSError as error:
            sys.exit(str(error))
        except (KeyError, TypeError, ValueError) as error:
            sys.exit(f"{path} is no TSV of clrs-bench: {error}")
    rows = [
        row
        for row in rows
        if row.implementation not in arguments.without and any(fnmatchcase(row.case, each) for each in patterns)
    ]
    if not rows:
        sys.exit(f"no case matches {' '.join(patterns)}")
    print("\n".join(table(rows) if arguments.output == "table" else plot(rows, arguments.title)))


if __name__ == "__main__":
    main()
