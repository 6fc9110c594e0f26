"""The report on a tensor PCA, its short form, and its tables in full."""

from functools import partial

from pcareport.analysis.naming import key
from pcareport.analysis.tensor import terms
from pcareport.arrays import Floats
from pcareport.compose import reproduce
from pcareport.compose.assemble import Outline, assemble, short_form
from pcareport.compose.sheets import sheet
from pcareport.compose.tensor import findings, fit, meaning
from pcareport.compose.tensor.subject import TensorSubject
from pcareport.compose.wording import Row, columns, headed, paragraph, rows
from pcareport.document.nodes import (
    Bullets,
    Column,
    Document,
    Node,
    Paragraph,
    Section,
    Sheet,
    Table,
)
from pcareport.document.numbers import Kind, fixed, share
from pcareport.document.text import Text, as_text, join, say
from pcareport.options.report import ReportOptions

KIND = say("Tensor principal component analysis")

# For each mode: what its members are, what its numbers are, and its table's caption.
_MODES = (
    ("Entity", "Scores", "Scores of the entities"),
    ("Indicator", "Loadings", "Loadings of the indicators"),
    ("Period", "Strengths", "Strengths in the periods"),
)


def report(subject: TensorSubject, options: ReportOptions) -> Document:
    outline: Outline = {
        "findings": partial(findings.section, subject),
        "data": partial(fit.data, subject),
        "fit": partial(fit.section, subject),
        "meaning": partial(meaning.section, subject),
        "entities": partial(meaning.entity_map, subject),
        "tests": fit.tests,
        "appendix": partial(_appendix, subject),
    }
    return assemble(outline, options, KIND, _scope(subject), _sheets(subject), subject.study.data)


def summary(subject: TensorSubject) -> Document:
    blocks: list[Node] = [
        paragraph(findings.lead(subject), fit.preparation(subject)),
        *findings.warnings(subject),
        fit.shares_table(subject),
        *(_mode_table(subject, mode) for mode in (1, 0, 2)),
        Bullets((*findings.on_trust(subject), *findings.left_out(subject))),
    ]
    return short_form(KIND, _scope(subject), blocks)


def _scope(subject: TensorSubject) -> Text:
    origin = subject.study.data.origin
    sentence = "{extent}, from {file}" if origin.paths else "{extent}"
    return say(sentence, extent=fit.extent(subject), file=origin.name)


def _values(subject: TensorSubject, mode: int) -> Floats:
    return (subject.study.scores, subject.study.loadings, subject.study.strengths)[mode]


def _mode_table(subject: TensorSubject, mode: int) -> Table:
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
        fit.shown_note(subject, mode),
    ]
    titles = (
        subject.title(k) if k in subject.study.given_names else say(key(k))
        for k in subject.described
    )
    headers = (*columns(member), *map(Column, titles), *columns("Fit"))
    return Table(numbers.lower(), say(caption), headers, rows(cells), join(note))


def _appendix(subject: TensorSubject) -> Section:
    texts = [
        headed(
            "Components.",
            say(
                "Each is a rank-one term, fitted by least squares to one mode after another and "
                "then subtracted. The search sets out from up to {starts} starts, which come from "
                "the singular vectors of the modes, and takes the best to convergence, in at most "
                "{cycles} cycles. It may miss a better term.",
                starts=2 * terms.STARTS,
                cycles=terms.MOST_CYCLES,
            ),
        ),
        headed(
            "Shares.",
            say(
                "A share is the fall in the residual sum of squares, over the sum of squares of "
                "the prepared panel. The terms need not be orthogonal, so the shares hold in this "
                "order only."
            ),
        ),
        headed(
            "Signs.",
            say(
                "The cubes of a component's loadings sum to a positive number. Its strengths are "
                "mostly positive or, where no sign prevails, rise over time. The scores take the "
                "sign that remains."
            ),
        ),
    ]
    parts = (
        Section(
            "details", say("The three modes"), tuple(_mode_table(subject, m) for m in (1, 0, 2))
        ),
        Section("methods", say("Methods"), tuple(Paragraph(text, "small") for text in texts)),
        reproduce.section(subject.study.data, subject.study.options),
    )
    return Section("appendix", say("Details and methods"), parts, "appendix")


def _sheets(subject: TensorSubject) -> list[Sheet]:
    study = subject.study
    titles = [str(subject.title(index)) for index in range(study.kept)]
    found = []
    for mode, (member, numbers, _) in enumerate(_MODES):
        values: dict[str, tuple[Kind, Floats]] = {
            title: ("significant", column)
            for title, column in zip(titles, _values(subject, mode).T, strict=True)
        }
        values["Fit"] = ("share", study.fits(mode))
        if mode == 1:
            values["Scale"] = ("significant", study.scale)
        found.append(sheet(numbers, member, subject.members[mode], values))
    shares: dict[str, tuple[Kind, Floats]] = {
        "Share": ("share", study.shares),
        "Cumulative": ("share", study.cumulative),
    }
    return [*found, sheet("Shares", "Component", titles, shares)]
