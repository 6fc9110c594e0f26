"""Tables in LaTeX. They use common packages, and no macro of ours."""

from collections.abc import Iterator, Sequence

from pcareport.document.nodes import Table
from pcareport.render.latex_text import SYMBOLS, key, source
from pcareport.render.panels import GAP, Entry, TablePanel, split
from pcareport.render.paper import LEEWAY
from pcareport.render.runs import Numbers, in_type, runs

# The text width of the article class, in ems of \footnotesize.
ARTICLE_WIDTH = 38
WIDEST = 54  # rather than split a table, shrink it from as much as this
LONGEST_FLOAT = 36  # lines
SHRINK = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}"
SETUP = rf"\footnotesize\setlength{{\tabcolsep}}{{{LEEWAY * GAP / 2:.2f}em}}"


def standalone(table: Table) -> str:
    """For another document, whichever engine compiles it. Only floats can be shrunk to fit."""
    rooms = range(ARTICLE_WIDTH, WIDEST + 1, 2)
    narrow, *wider = (split(table, {}, in_type, room / LEEWAY) for room in rooms)
    floats = (each for each in wider if all(panel.lines <= LONGEST_FLOAT for panel in each))
    panels = min([narrow, *floats], key=len)
    tex = environments(table, panels, {}, shrunk=panels is not narrow)
    return tex.translate(str.maketrans(SYMBOLS)) + "\n"


def environments(
    table: Table, panels: list[TablePanel], numbers: Numbers, shrunk: bool = False
) -> str:
    """A float for each short panel, and a longtable for each long one."""
    caption = rf"\caption{{{source(runs(table.caption, numbers))}}}\label{{{key(table.id)}}}"
    continued = rf"\tablename~\ref{{{key(table.id)}}} (continued)"
    parts = []
    for panel in panels:
        first = panel is panels[0]
        columns = _columns(panel)
        head, rows = list(_head(panel)), list(_rows(panel))
        if panel.lines <= LONGEST_FLOAT:
            lines = [
                r"\begin{table}[!htbp]",
                caption if first else rf"{{\small {continued}}}\par\smallskip",
                SETUP,
                (SHRINK + "{%\n") * shrunk + rf"\begin{{tabular}}{{{columns}}}",
                *head,
                *rows,
                r"\end{tabular}" + "}" * shrunk,
            ]
            end = r"\end{table}"
        else:
            again = rf"\multicolumn{{{len(panel.widths)}}}{{@{{}}l}}{{{continued}}}\\"
            lines = [
                r"\begingroup" + SETUP,
                # A longtable steps the counter even when it has no caption.
                *([] if first else [r"\addtocounter{table}{-1}"]),
                rf"\begin{{longtable}}[l]{{{columns}}}",
                *(rf"{caption}\\" if first else again, *head, r"\endfirsthead"),
                *(again, *head, r"\endhead"),
                *rows,
                r"\end{longtable}",
            ]
            end = r"\endgroup"
        if table.note and panel is panels[-1]:
            lines.append(rf"\par\smallskip\noindent {source(runs(table.note, numbers))}\par")
        parts.append("\n".join([*lines, end]))
    return "\n\n".join(parts)


def _columns(panel: TablePanel) -> str:
    columns = (
        rf">{{{_flush(numeric)}\arraybackslash}}p{{{width * LEEWAY:.3f}em}}"
        for width, numeric in zip(panel.widths, panel.numeric, strict=True)
    )
    return "@{}%\n  " + "%\n  ".join(columns) + "@{}"


def _flush(numeric: bool) -> str:
    return r"\raggedleft" if numeric else r"\raggedright"


def _cell(entry: Entry) -> str:
    return source(entry.runs) + (rf"\hspace*{{{entry.indent:.3g}em}}" if entry.indent else "")


def _row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _head(panel: TablePanel) -> Iterator[str]:
    yield r"\toprule"
    if panel.spanners:
        yield from _spanners(panel)
    if panel.has_headers:
        cells = []
        for header, width, numeric in zip(panel.headers, panel.widths, panel.numeric, strict=True):
            wraps = sum(map(in_type, header.runs)) + header.indent > width
            box = rf"\parbox[b]{{\linewidth}}{{{_flush(numeric)} {_cell(header)}\strut}}"
            cells.append(box if wraps else _cell(header))
        yield _row(cells)
        yield r"\midrule"


def _spanners(panel: TablePanel) -> Iterator[str]:
    cells, rules, start = [], [], 0
    for text, count in panel.spanners:
        end = start + count
        width = LEEWAY * (sum(panel.widths[start:end]) + GAP * (count - 1))
        is_first, is_last = start == 0, end == len(panel.widths)
        column = rf">{{\centering\arraybackslash}}b{{{width:.3f}em}}"
        column = "@{}" * is_first + column + "@{}" * is_last
        cells.append(rf"\multicolumn{{{count}}}{{{column}}}{{{source(text)}}}")
        if text:
            rules.append(rf"\cmidrule({'l' if is_last else 'lr'}){{{start + 1}-{end}}}")
        start = end
    yield _row(cells)
    yield "".join(rules)


def _rows(panel: TablePanel) -> Iterator[str]:
    for row in panel.body:
        yield _row([_cell(entry) for entry in row])
    if panel.footer:
        yield r"\midrule"
    for row in panel.footer:
        yield _row([_cell(entry) for entry in row])
    yield r"\bottomrule"
