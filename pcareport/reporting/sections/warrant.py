"""Is the analysis warranted? The determinant tests and sampling adequacy."""

import numpy as np

from pcareport.core.inference.diagonality import Adequacy
from pcareport.core.inference.outcomes import Outcome, Statistic
from pcareport.document.nodes import Node, Paragraph, Section, Table
from pcareport.document.numbers import Number, fixed, pvalue
from pcareport.document.text import See, Text, join, say
from pcareport.reporting import cautions, dependence
from pcareport.reporting.obstacles import because
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import columns, degrees, level, p_equals, paragraph, plural, rows

LOW_ADEQUACY = 0.5

_ADEQUACY = (
    (0.8, "Sampling adequacy (Kaiser–Meyer–Olkin) is {kmo}, which is good: the variables share "
     "their variation widely, and not merely in pairs."),
    (0.6, "Sampling adequacy (Kaiser–Meyer–Olkin) is {kmo}, which is acceptable: 0.6 is the "
     "customary minimum, and 0.8 is good."),
    (0.0, "Sampling adequacy (Kaiser–Meyer–Olkin) is {kmo}, below the customary minimum of 0.6: "
     "whatever the variables share, they share mostly in pairs or small sets."),
)  # fmt: skip


def section(subject: Subject) -> Section:
    purpose = say(
        "Components can summarize variables only if these are correlated. The Wilks test asks "
        "whether the correlation matrix is the identity, and Bartlett's diagonality test whether "
        "the covariance matrix is diagonal. Both rest on one determinant, so they share one "
        "conclusion."
    )
    blocks: list[Node] = [paragraph(purpose), paragraph(conclusion(subject))]
    if table := tests_table(subject):
        blocks.append(table)
    if not subject.study.descriptive:
        blocks += [*dependence.explanation(subject), *_adequacy(subject)]
    return Section("tests", say("Is the analysis warranted?"), tuple(blocks))


def conclusion(subject: Subject) -> Text:
    wilks = subject.study.inference.wilks
    if wilks.decisive is None:
        assert wilks.obstacle
        return join(
            [
                say(
                    "Neither test gives a verdict here, because {reason}.",
                    reason=because(subject, wilks.obstacle),
                ),
                say("The components still describe these data."),
                plural(
                    len(subject.labels) - subject.study.decomposition.rank,
                    "Leaving out one redundant variable would restore the tests.",
                    "Leaving out {n} redundant variables would restore the tests.",
                )
                if wilks.obstacle == "singular"
                else None,
            ]
        )
    inference = subject.study.inference
    verdict = say(
        "At the {level} level the hypothesis of uncorrelated variables is rejected, with {p}{see}."
        if wilks.rejected
        else "At the {level} level the hypothesis of uncorrelated variables is not rejected, with "
        "{p}{see}.",
        level=level(wilks.alpha),
        p=p_equals(wilks.decisive.pvalue),
        see=See("determinant-tests"),
    )
    if inference.inconclusive:
        meaning = cautions.inconclusive(subject)
    elif not wilks.rejected:
        meaning = say("These data do not warrant reading a meaning into the components.")
    elif inference.dependence.trending:
        meaning = say("That warrants an analysis of the changes, but not of the trending levels.")
    else:
        meaning = say("The analysis is warranted.")
    return join([verdict, _disagreement(wilks), meaning])


def _disagreement(outcome: Outcome) -> Text | None:
    if not outcome.textbook or (outcome.textbook.pvalue < outcome.alpha) == outcome.rejected:
        return None
    return say(
        "The textbook form of the Wilks test says otherwise, but it assumes independent, normal "
        "observations; the verdict follows the robust form."
    )


def statistic_cells(statistic: Statistic | None, critical: bool = True) -> list[Number | None]:
    """The statistic, its degrees of freedom, the critical value if wanted, and the p-value."""
    if statistic is None:
        return [None] * (3 + critical)
    bar = [fixed(statistic.critical_value)] if critical else []
    return [fixed(statistic.statistic), degrees(statistic.df), *bar, pvalue(statistic.pvalue)]


def tests_table(subject: Subject) -> Table | None:
    inference = subject.study.inference
    wilks = inference.wilks
    tests = [
        ("Wilks, textbook", "Correlation matrix is the identity", wilks.textbook),
        ("Diagonality, textbook", "Covariance matrix is diagonal", inference.diagonality.textbook),
        ("Both, robust", "Variables are uncorrelated", wilks.robust),
    ]
    cells = [
        [
            say(name),
            say(hypothesis),
            *statistic_cells(statistic),
            say("Rejected" if statistic.pvalue < wilks.alpha else "Not rejected"),
        ]
        for name, hypothesis, statistic in tests
        if statistic
    ]
    if not cells:
        return None
    note = [
        say(
            "Critical values are those of the chi-squared distribution at the {level} level.",
            level=level(wilks.alpha),
        ),
        say("The robust form gives the verdict.") if wilks.robust else None,
        say("There is no robust form, because {reason}.", reason=because(subject, wilks.obstacle))
        if wilks.obstacle
        else None,
    ]
    return Table(
        "determinant-tests",
        say("Tests of whether the variables are correlated"),
        columns("Test", "Null hypothesis", "Statistic", "df", "Critical", "p-value", "Result"),
        rows(cells),
        join(note),
    )


def informative_adequacy(subject: Subject) -> Adequacy | None:
    """For two variables the measure is 0.5 whatever the data."""
    adequacy = subject.study.inference.adequacy
    return (
        adequacy if adequacy and np.isfinite(adequacy.overall) and len(subject.labels) > 2 else None
    )


def _adequacy(subject: Subject) -> list[Paragraph]:
    if not (adequacy := informative_adequacy(subject)):
        return []
    overall = round(adequacy.overall, 2)
    sentence = next(sentence for floor, sentence in _ADEQUACY if overall >= floor)
    by_variable = adequacy.by_variable
    low = np.argsort(by_variable)[: (by_variable.round(2) < LOW_ADEQUACY).sum()].tolist()
    singly = say(
        "It is below {limit} for {variables}{see}.",
        limit=fixed(LOW_ADEQUACY, 1),
        variables=subject.labelled(low, 4),
        see=See("loadings"),
    )
    return [paragraph(say(sentence, kmo=fixed(adequacy.overall)), singly if low else None)]
