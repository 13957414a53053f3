"""Rows of cells, for a terminal or a notebook."""

import html


def aligned(rows: list[list[str]]) -> list[str]:
    """Indented lines, with the first column to the left and the others to the right."""
    first, *widths = (max(map(len, cells)) for cells in zip(*rows, strict=True))
    return [
        "  ".join(["", name.ljust(first), *map(str.rjust, cells, widths)]).rstrip()
        for name, *cells in rows
    ]


def html_row(cells: list[str], tag: str, align: str) -> str:
    opening = f'<{tag} style="text-align: {align}">'
    return "<tr>" + "".join(f"{opening}{html.escape(cell)}</{tag}>" for cell in cells) + "</tr>"
