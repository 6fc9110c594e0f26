"""Are the components distinct? Tests of equal eigenvalues."""

import numpy as np

from pcareport.core.inference.outcomes import Outcome
from pcareport.document.nodes import Node, Section, Table
from pcareport.document.text import See, Text, join, say
from pcareport.reporting.obstacles import because
from pcareport.reporting.sections.warrant import statistic_cells
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import columns, level, paragraph, rows


def blocks(subject: Subject) -> list[Node]:
    table = multiplicity_table(subject)
    if table is None:
        return []
    purpose = say(
        "When two eigenvalues are equal, any mix of their components fits as well as they do, and "
        "neither has a meaning of its own. The multiplicity test asks whether that could be "
        "so{see}.",
        see=See("multiplicity"),
    )
    text = paragraph(purpose, _verdict(subject), *_tied_means(subject), _dropped(subject))
    return [Section("distinctness", say("Are the components distinct?"), (text, table))]


def _outcomes(subject: Subject) -> dict[range, Outcome]:
    """Those about the described components, the cut, and the dropped block."""
    study, inference = subject.study, subject.study.inference
    tested = [
        block
        for block in inference.default_blocks
        if block.start in study.described or block.start >= study.kept - 1
    ]
    return {block: inference.multiplicity(block) for block in tested}


def _pairs(subject: Subject) -> dict[range, bool | None]:
    """Whether the printed pairs are distinct, among the kept components and at the cut."""
    study = subject.study
    pairs = (block for block in _outcomes(subject) if len(block) == 2 and block.start < study.kept)
    return {pair: study.inference.distinct(pair) for pair in pairs}


def _verdict(subject: Subject) -> Text | None:
    pairs = _pairs(subject).values()
    if pairs and all(pairs):
        return say("Each pair tested among the kept components and at the cut is distinct.")
    if ties := _ties(subject):
        runs = [
            say("{axes}" if len(run) == 2 else "neighbours from {axes}", axes=subject.axes(run))
            for run in ties
        ]
        return say(
            "It does not tell apart {runs}. That does not prove them equal: the test needs many "
            "observations to separate close eigenvalues.",
            runs=join(runs, ", or "),
        )
    return None


def _ties(subject: Subject) -> list[range]:
    """Runs of neighbours that the printed table does not tell apart."""
    runs: list[range] = []
    for pair, distinct in _pairs(subject).items():
        if distinct is False:
            continues = runs and runs[-1].stop == pair.start + 1
            runs.append(range(runs.pop().start if continues else pair.start, pair.stop))
    return runs


def _tied_means(subject: Subject) -> list[Text]:
    jackknife, values = subject.study.inference.jackknife, subject.study.decomposition.values
    if jackknife is None or subject.study.inference.inconclusive:
        return []
    return [
        say(
            "For {block}, the interval of the mean eigenvalue is safer than the single ones: the "
            "mean is {mean}, and lies between {lower} and {upper}.",
            block=subject.axes(block),
            mean=subject.eigenvalue(values[block].mean()),
            lower=subject.eigenvalue(limits.lower[0]),
            upper=subject.eigenvalue(limits.upper[0]),
        )
        for block in _ties(subject)[:2]
        if len(block) < len(values)
        and np.isfinite((limits := jackknife.block_mean(block)).upper[0])
    ]


def _dropped(subject: Subject) -> Text | None:
    study = subject.study
    outcome = _outcomes(subject).get(range(study.kept, study.decomposition.rank))
    if outcome is None or outcome.rejected is None:
        return None
    return say(
        "The dropped eigenvalues differ among themselves, so the residual is not uniform noise."
        if outcome.rejected
        else "The dropped eigenvalues are not shown to differ among themselves."
    )


def multiplicity_table(subject: Subject) -> Table | None:
    outcomes = {block: each for block, each in _outcomes(subject).items() if each.textbook}
    if not outcomes or subject.study.inference.dependence.trending:
        return None
    apart = [pair for pair, sure in _pairs(subject).items() if sure and not outcomes[pair].rejected]
    robust = any(outcome.robust for outcome in outcomes.values())
    headers = columns("Eigenvalues of") + columns("χ²", "df", "p-value", spanner=say("Textbook"))
    if robust:
        headers += columns("Q", "df", "p-value", spanner=say("Robust"))
    cells = [
        [
            subject.axes(block),
            *statistic_cells(outcome.textbook, critical=False),
            *(statistic_cells(outcome.robust, critical=False) if robust else []),
            _result(block, outcome, block in apart),
        ]
        for block, outcome in outcomes.items()
    ]
    obstacles = dict.fromkeys(each.obstacle for each in outcomes.values() if each.obstacle)
    note = [
        say(
            "The null hypothesis is that the eigenvalues are equal, tested at the {level} level.",
            level=level(subject.study.options.alpha),
        ),
        say("The robust form gives the verdict; Q is an F statistic, near 1 under the null.")
        if robust
        else None,
        say("A pair also counts as distinct if its robust intervals do not overlap.")
        if apart
        else None,
        *(
            say(
                "Where it is missing, that is because {reason}."
                if robust
                else "There is no robust form, because {reason}.",
                reason=because(subject, obstacle),
            )
            for obstacle in obstacles
        ),
    ]
    caption = say("Multiplicity tests")
    return Table("multiplicity", caption, headers + columns("Result"), rows(cells), join(note))


def _result(block: range, outcome: Outcome, apart: bool) -> Text:
    if outcome.rejected is None:
        return say("No verdict")
    if outcome.rejected:
        return say("Distinct" if len(block) == 2 else "Not all equal")
    return say("Distinct by their intervals" if apart else "Not shown to be distinct")
