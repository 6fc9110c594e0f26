"""The panel, and how it was prepared."""

from pcareport.document.nodes import Bullets, Node, Section, Table
from pcareport.document.numbers import significant
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.methods.tensor.report import findings
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.reporting import notes
from pcareport.reporting.names import STEPS, common_step
from pcareport.reporting.wording import Row, columns, in_units, paragraph, rows

_CENTERINGS = {
    "period": "Each indicator is centered on its mean across the entities in each period.",
    "overall": "Each indicator is centered on its mean over all entities and periods.",
    "entity": "Each indicator is centered on each entity's own mean over the periods.",
    "none": "The indicators are not centered, so the components also describe their levels.",
}


def extent(subject: TensorSubject) -> Text:
    entities, indicators, periods = subject.members
    return say(
        "{e} entities × {p} indicators × {t} periods, {first} to {last}"
        if len(periods) > 1
        else "{e} entities × {p} indicators × 1 period",
        e=len(entities),
        p=len(indicators),
        t=len(periods),
        first=periods[0],
        last=periods[-1],
    )


def preparation(subject: TensorSubject) -> Text:
    options = subject.study.options
    step = STEPS.get(common_step(subject.study.data.variables) or "")
    if isinstance(options.scale, bool):
        scaling = (
            "Each is divided by its root mean square over the whole panel, so that all count "
            "equally whatever their units."
            if options.scale
            else "They keep their units, so those with larger values count more."
        )
    else:
        scaling = "Each is divided by a scale that the analyst chose."
    entering = say("Every indicator enters as its {step}.", step=say(step)) if step else None
    return join([entering, say(_CENTERINGS[options.center]), say(scaling)])


def section(subject: TensorSubject) -> Section:
    study, shown = subject.study, subject.printed(1)
    source = say("The panel has {extent}{see}.", extent=extent(subject), see=See("descriptives"))
    # The note on a panel is about the units of the tests, of which there are none here.
    told = [notes.describe(note) for note in study.data.notes if note.code != "panel"]
    told += filter(None, [findings.unbalanced(study)])
    units = any(study.data.variables[j].unit for j in shown)
    cells: list[Row] = []
    for j in shown:
        values, unit = study.panel.values[:, j], study.data.variables[j].unit
        measures = values.mean(), values.std(ddof=1), values.min(), values.max()
        cells.append(
            [
                as_text(subject.labels[j]),
                *([as_text(unit) if unit else None] if units else []),
                *(in_units(each, measures[1] or 1) for each in measures),
                significant(study.scale[j]),
            ]
        )
    headers = columns("Indicator", *["Unit"] * units, "Mean", "Std. dev.", "Minimum", "Maximum")
    table = Table(
        "descriptives",
        say("Descriptive statistics, over all entities and periods"),
        headers + columns("Scale"),
        rows(cells),
        subject.shown_note(1),
    )
    bullets = [Bullets(tuple(told))] if told else []
    blocks: tuple[Node, ...] = (paragraph(source, preparation(subject)), *bullets, table)
    return Section("data", say("The data"), blocks)
