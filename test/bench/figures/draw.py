"""Draws the manual's plots, and fills in the tables of docs/speed.md, from gpu.tsv and cpu.tsv beside this file.

`measure` prints those two. The README's picture is drawn from the page's own tables of Python calls.
"""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from bars import bars
from cases import CPU_TABLE, GPU_TABLES
from plot import Line, plot

HERE = Path(__file__).resolve().parent
DOCS = HERE.parents[2] / "docs"
OURS, OURS_ON_CUDA = "clrs", "clrs on CUDA"
OUR_COLOUR, PEER_COLOURS = "#0050b0", ["#d55e00", "#009e73", "#cc79a7"]

# The README's picture: a row of a table in speed.md, by its first cells, and that row's words and peer there.
GAINS = {
    "on two CPU cores": {
        "`median`, 25 frames": "median of 25 frames, against NumPy",
        "`sigma_clipped_stats`, 25 frames": "sigma clipping of 25 frames, against astropy",
        "`median_filter`, 5 by 5": "5×5 median filter, against SciPy",
        "`move_quantile` at 0.9 of 1,001, against pandas": "rolling quantile of 1,001, against pandas",
        "`sort`, rows of 9": "sort of rows of 9, against NumPy",
        "`sort`, one long row": "sort of one long row, against NumPy",
    },
    "on an H200": {
        "median | 1,342,177 × 25": "median of rows of 25, against PyTorch",
        "top 50 | 64 × 151,936": "top 50 of 151,936, against PyTorch",
        "sort | 524,288 × 64": "sort of rows of 64, against PyTorch",
    },
}


class Figures:
    """The times of one machine."""

    def __init__(self, name: str) -> None:
        self.ms: dict[str, dict[str, float]] = {}  # by case and implementation
        self.copy_ms: dict[str, float] = {}
        with (HERE / f"{name}.tsv").open(newline="") as file:
            for row in csv.DictReader(file, delimiter="\t"):
                case = row["case"]
                self.ms.setdefault(case, {})[row["implementation"]] = float(row["ms"])
                if row["implementation"] == OURS:
                    self.copy_ms[case] = float(row["copy_ms"])

    def copies(self, case: str, implementation: str = OURS) -> float:
        return self.ms[case][implementation] / self.copy_ms[case]

    def points(self, series: str, implementation: str = OURS) -> list[tuple[int, float]]:
        cases = [case for case in self.ms if case.startswith(series + "/") and implementation in self.ms[case]]
        return sorted((int(case.partition("/")[2]), self.copies(case, implementation)) for case in cases)


def number(value: float) -> str:
    """About three digits, and never an exponent."""
    return f"{value:,.{0 if value >= 99.95 else 1 if value >= 9.995 else 2 if value >= 0.1 else 3}f}"


def beside_peers(figures: Figures, jobs: dict[str, str]) -> Iterator[str]:
    """A job that has no figures gets no row."""
    jobs = {words: case for words, case in jobs.items() if case in figures.ms}
    ours = [name for name in (OURS, OURS_ON_CUDA) if all(name in figures.ms[case] for case in jobs.values())]
    times = "ms | ms on CUDA" if OURS_ON_CUDA in ours else "ms"
    yield f"| job | copies | {times} | fastest peer | its ms | its time ÷ ours |\n|---|--:|{'--:|' * len(ours)}---|--:|--:|"
    for words, case in jobs.items():
        ms = figures.ms[case]
        peers = sorted((peer_ms, name) for name, peer_ms in ms.items() if name not in (OURS, OURS_ON_CUDA))
        cells = [peers[0][1], number(peers[0][0]), number(peers[0][0] / ms[OURS])] if peers else ["", "", ""]
        if peers and float(cells[-1].replace(",", "")) < 1:
            cells[-1] = f"**{cells[-1]}**"
        yield (
            "| "
            + " | ".join([words, number(figures.copies(case)), *[number(ms[name]) for name in ours], *cells])
            + " |"
        )


def draw_gains(page: str) -> None:
    """The last cell of each row is our time ÷ the namesake's."""

    def gain(start: str) -> float:
        (row,) = [line for line in page.splitlines() if line.startswith(f"| {start} |")]
        return 1 / float(row.split("|")[-2].strip(" *"))

    groups = {where: {words: gain(start) for start, words in rows.items()} for where, rows in GAINS.items()}
    picture = bars("How many times as fast a call of clrsort is", groups, [OUR_COLOUR, PEER_COLOURS[1]])
    (DOCS / "img" / "speed-gains.svg").write_text("\n".join(picture) + "\n")


def draw(name: str, figures: Figures, title: str, across: str, series: dict[str, str], peers: list[str]) -> None:
    """`series` gives each one's name in the legend. Those after the first are dashed."""
    colours = dict(zip([OURS, *peers], [OUR_COLOUR, *PEER_COLOURS], strict=False))
    lines = [
        Line(f"{who}, {words}" if words else who, colour, figures.points(each, who), who == OURS, i > 0)
        for i, (each, words) in enumerate(series.items())
        for who, colour in colours.items()
    ]
    note = "Time ÷ the time of a copy of as many bytes. Lower is faster."
    (DOCS / "img" / f"speed-{name}.svg").write_text("\n".join(plot(title, note, across, lines)) + "\n")


def main() -> None:
    gpu, cpu = Figures("gpu"), Figures("cpu")
    rows, side = "keys in each row", "side of the window"
    sorts = {"sort-f32": ""}
    draw("sort", gpu, "Sorting rows of floats on an H200", rows, sorts, ["CUB tuned", "CUB segmented", "PyTorch"])
    selections = {"median-f32": "median", "top8-f32": "top 8"}
    draw("select", gpu, "Selecting from rows of floats on an H200", rows, selections, ["PyTorch"])
    draw("filter", gpu, "Median filters of floats on an H200", side, {"image-f32": ""}, ["NPP", "CuPy"])
    sorts = {"sort-f32": "sort", "argsort-f32": "argsort"}
    draw("sort-cpu", cpu, "Sorting rows of floats on two CPU cores", rows, sorts, ["NumPy"])
    draw("filter-cpu", cpu, "Median filters of bytes on two CPU cores", side, {"image-u8": ""}, ["OpenCV", "SciPy"])

    tables = {name: beside_peers(gpu, jobs) for name, jobs in GPU_TABLES.items()}
    tables["cpu"] = beside_peers(cpu, CPU_TABLE)
    page = DOCS / "speed.md"
    marked = re.compile(r"(<!-- draw\.py: (\w+) -->\n\n)(?:\|.*\n)*")
    page.write_text(marked.sub(lambda found: found[1] + "\n".join(tables[found[2]]) + "\n", page.read_text()))
    draw_gains(page.read_text())


if __name__ == "__main__":
    main()
