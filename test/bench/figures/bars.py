"""A chart of ratios as bars on a logarithmic axis, as SVG."""

from collections.abc import Iterator

from plot import GRID_COLOUR, NOTE_COLOUR, WIDTH, LogAxis, text

LEFT, RIGHT, TOP, ROW = 340, WIDTH - 56, 36, 21


def bars(title: str, groups: dict[str, dict[str, float]], colours: list[str]) -> Iterator[str]:
    """Each group has a heading and a colour. Every ratio is at least 1."""
    across = LogAxis(1, max(ratio for group in groups.values() for ratio in group.values()), LEFT, RIGHT)
    bottom = TOP + ROW * sum(len(group) + 1 for group in groups.values())
    size = f'viewBox="0 0 {WIDTH} {bottom + 26}"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    yield '<rect width="100%" height="100%" fill="white"/>'
    yield text(16, 22, title, 'font-size="16" font-weight="bold"')
    for value in across.ticks():
        yield f'<path d="M{across.place(value):.1f} {TOP}V{bottom}" stroke="{GRID_COLOUR}"/>'
        yield text(across.place(value), bottom + 16, f"{value:,.0f}", f'text-anchor="middle" fill="{NOTE_COLOUR}"')
    y = TOP
    for (heading, group), colour in zip(groups.items(), colours, strict=True):
        yield text(16, y + 15, heading, f'font-weight="bold" fill="{colour}"')
        for words, ratio in group.items():
            y += ROW
            yield text(28, y + 15, words)
            yield f'<rect x="{LEFT}" y="{y + 3}" width="{across.place(ratio) - LEFT:.1f}" height="15" fill="{colour}"/>'
            yield text(across.place(ratio) + 6, y + 15, f"{float(f'{ratio:.2g}'):g}×")
        y += ROW
    yield "</svg>"
