"""The scores, the loadings and the strengths, as printed tables and as sheets."""

from pcareport.arrays import Floats
from pcareport.core.naming import key
from pcareport.document.nodes import (
    Column,
    Sheet,
    Table,
)
from pcareport.document.numbers import fixed, share
from pcareport.document.text import as_text, join, say
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.reporting.sheets import Columns, sheet
from pcareport.reporting.wording import Row, columns, rows

# For each mode: what its members are, what its numbers are, and its table's caption.
_MODES = (
    ("Entity", "Scores", "Scores of the entities"),
    ("Indicator", "Loadings", "Loadings of the indicators"),
    ("Period", "Strengths", "Strengths in the periods"),
)


def _values(subject: TensorSubject, mode: int) -> Floats:
    return (subject.study.scores, subject.study.loadings, subject.study.strengths)[mode]


def tables(subject: TensorSubject) -> tuple[Table, ...]:
    return tuple(_table(subject, mode) for mode in (1, 0, 2))


def _table(subject: TensorSubject, mode: int) -> Table:
    member, numbers, caption = _MODES[mode]
    values, fits = _values(subject, mode), subject.study.fits(mode)
    cells: list[Row] = [
        [
            as_text(subject.members[mode][i]),
            *(
                subject.loading(i, k) if mode == 1 else fixed(values[i, k])
                for k in subject.described
            ),
            share(fits[i]),
        ]
        for i in subject.printed(mode)
    ]
    note = [
        say("The fit is the share of the row's sum of squares that all the components explain."),
        say("It is negative where they add more error than they remove.")
        if (fits[subject.printed(mode)] <= -0.0005).any()
        else None,
        subject.shown_note(mode),
    ]
    titles = (
        subject.title(k) if k in subject.study.given_names else say(key(k))
        for k in subject.described
    )
    headers = (*columns(member), *map(Column, titles), *columns("Fit"))
    return Table(numbers.lower(), say(caption), headers, rows(cells), join(note))


def sheets(subject: TensorSubject) -> list[Sheet]:
    study = subject.study
    titles = [str(subject.title(index)) for index in range(study.kept)]
    found = []
    for mode, (member, numbers, caption) in enumerate(_MODES):
        values: Columns = {
            title: ("significant" if mode == 1 else "fixed", column)
            for title, column in zip(titles, _values(subject, mode).T, strict=True)
        }
        values["Fit"] = ("share", study.fits(mode))
        if mode == 1:
            values["Scale"] = ("significant", study.scale)
        found.append(sheet(numbers, caption, member, subject.members[mode], values))
    shares: Columns = {
        "Share": ("share", study.shares),
        "Cumulative": ("share", study.cumulative),
    }
    return [
        *found,
        sheet(
            "Shares", "What each component adds to the earlier ones", "Component", titles, shares
        ),
    ]
