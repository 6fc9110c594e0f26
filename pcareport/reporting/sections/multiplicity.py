"""Are the components distinct? Tests of equal eigenvalues."""

from pcareport.core.inference.outcomes import Outcome
from pcareport.document.nodes import Section, Table
from pcareport.document.text import Text, join, say
from pcareport.document.wording import level, say_if
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections.correlation_tests import statistic_cells


def section(view: Presenter) -> Section | None:
    if not (table := multiplicity_table(view)):
        return None
    purpose = say(
        "When two eigenvalues are equal, any mix of their components fits as well as they do, and "
        "neither has a meaning of its own. The multiplicity test asks whether that could be "
        "so{see:multiplicity}."
    )
    text = paragraph(purpose, _verdict(view), _dropped(view))
    return section_of("distinctness", "Are the components distinct?", text, table)


def _outcomes(view: Presenter) -> dict[range, Outcome]:
    """The tests of the described components, of the cut, and of the dropped block."""
    fit = view.fit
    return {
        block: fit.inference.multiplicity(block)
        for block in fit.inference.default_blocks
        if block.start in fit.described or block.start >= fit.kept - 1
    }


def _pairs(view: Presenter) -> dict[range, bool | None]:
    """Whether the printed pairs are distinct, among the kept components and at the cut."""
    fit = view.fit
    pairs = (block for block in _outcomes(view) if len(block) == 2 and block.start < fit.kept)
    return {pair: fit.inference.distinct(pair) for pair in pairs}


def _verdict(view: Presenter) -> Text | None:
    pairs = _pairs(view).values()
    if pairs and all(pairs):
        return say("Each pair tested among the kept components and at the cut is distinct.")
    runs = [
        say("{axes}" if len(run) == 2 else "neighbours from {axes}", axes=view.axes(run))
        for run in _ties(view)
    ]
    return say_if(
        runs,
        "It does not tell apart {runs}. That does not prove them equal: the test needs many "
        "observations to separate close eigenvalues.",
        runs=join(runs, ", or "),
    )


def _ties(view: Presenter) -> list[range]:
    """Runs of neighbours that the printed table does not tell apart."""
    runs: list[range] = []
    for pair, distinct in _pairs(view).items():
        if distinct is False:
            continues = runs and runs[-1].stop == pair.start + 1
            runs.append(range(runs.pop().start if continues else pair.start, pair.stop))
    return runs


def _dropped(view: Presenter) -> Text | None:
    fit = view.fit
    outcome = _outcomes(view).get(range(fit.kept, fit.rank))
    if outcome is None or outcome.rejected is None:
        return None
    return say(
        "The dropped eigenvalues differ among themselves, so the residual is not uniform noise."
        if outcome.rejected
        else "The dropped eigenvalues are not shown to differ among themselves."
    )


def multiplicity_table(view: Presenter) -> Table | None:
    outcomes = {block: each for block, each in _outcomes(view).items() if each.textbook}
    if not outcomes or view.fit.inference.dependence.trending:
        return None
    apart = [pair for pair, sure in _pairs(view).items() if sure and not outcomes[pair].rejected]
    robust = any(outcome.robust for outcome in outcomes.values())
    headers = columns("Eigenvalues of") + columns("χ²", "df", "p-value", spanner=say("Textbook"))
    headers += columns("Q", "df", "p-value", spanner=say("Robust")) if robust else ()

    def row(block: range, outcome: Outcome) -> Row:
        forms = (outcome.textbook, outcome.robust)[: 1 + robust]
        numbers = [cell for form in forms for cell in statistic_cells(form, critical=False)]
        return [view.axes(block), *numbers, _result(block, outcome, block in apart)]

    null = "The null hypothesis is that the eigenvalues are equal, tested at the {level} level."
    missing = (
        "Where it is missing, that is because {reason}."
        if robust
        else "There is no robust form, because {reason}."
    )
    reasons = dict.fromkeys(each.reason for each in outcomes.values() if each.reason)
    return table_of(
        "multiplicity",
        "Multiplicity tests",
        headers + columns("Result"),
        map(row, outcomes, outcomes.values()),
        say(null, level=level(view.fit.options.alpha)),
        say_if(
            robust, "The robust form gives the verdict; Q is an F statistic, near 1 under the null."
        ),
        say_if(apart, "A pair also counts as distinct if its robust intervals do not overlap."),
        *(say(missing, reason=because(view, each)) for each in reasons),
    )


def _result(block: range, outcome: Outcome, apart: bool) -> Text:
    if outcome.rejected is None:
        return say("No verdict")
    if outcome.rejected:
        return say("Distinct" if len(block) == 2 else "Not all equal")
    return say("Distinct by their intervals" if apart else "Not shown to be distinct")
