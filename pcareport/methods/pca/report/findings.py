"""The first page: the answer, how far to trust it, and what was left out."""

import numpy as np

from pcareport.core.naming import key
from pcareport.document.charts import Heatmap
from pcareport.document.nodes import Figure, Node, Paragraph, Table
from pcareport.document.numbers import fixed, share
from pcareport.document.text import See, Text, Value, join, say
from pcareport.reporting import cautions, first_page
from pcareport.reporting.first_page import losses
from pcareport.reporting.names import sides
from pcareport.reporting.sections.data import preprocessing
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import (
    Row,
    columns,
    fitting,
    listing,
    more_components,
    plural,
    rows,
    spelled,
)

DOMINANT = 0.6  # of the variance, and three times the next component's share
POORLY_REPRESENTED = 0.5
TABLE_CHARACTERS = 750
MOST_VARIABLES = 8
ALIKE = 0.2


def drafts(subject: Subject) -> first_page.Drafts:
    table, shown = _components(subject)
    opening: list[Node] = [Paragraph(lead(subject), "lead"), *cautions.foremost(subject), table]
    closing = first_page.closing(cautions.on_trust(subject), left_out(subject))
    return [*opening, *_make_up(subject, shown), *closing], [*opening, *closing]


def lead(subject: Subject) -> Text:
    return join([_answer(subject), preprocessing(subject), _rotated(subject)])


def _rotated(subject: Subject) -> Text | None:
    if subject.study.rotation != "promax":
        return None
    strongest = np.abs(np.triu(subject.study.components.intercorrelations, 1)).max()
    return say(
        "The components were rotated to simplify them, and overlap: they correlate by up to {r}.",
        r=fixed(strongest),
    )


def _answer(subject: Subject) -> Text:
    study, shares = subject.study, subject.study.components.shares
    values: dict[str, Value] = {
        "p": spelled(len(subject.labels)),
        "total": subject.kept_share,
        "first": subject.names[0],
        "variation": say("weighted variation" if study.pair_weights else "variation"),
        "share": subject.share(shares[0]),
    }
    if cautions.no_structure(subject):
        dependence = study.inference.dependence
        return plural(
            study.kept,
            "These data do not show that the {p} variables have anything in common. The largest "
            "component carries {total} of their variation, but it may be no more than {cause}.",
            "These data do not show that the {p} variables have anything in common. The {n} "
            "largest components carry {total} of their variation, but they may be no more than "
            "{cause}.",
            cause=say(
                "chance and the passing of time"
                if dependence.trending or dependence.seasons
                else "chance"
            ),
            **values,
        )
    if study.kept == 1:
        return say(
            "One component, “{first}”, carries {total} of the {variation} in the {p} variables.",
            **values,
        )
    overall = say(
        "The {p} variables reduce to {n} components, which carry {total} of their {variation}.",
        n=spelled(study.kept),
        **values,
    )
    if study.kept == len(subject.labels):
        overall = say(
            "The {p} variables are restated as {p} components; none is dropped.", **values
        )
    if shares[0] >= max(DOMINANT, 3 * shares[1]):
        return join([overall, say("One dominates: “{first}” carries {share} alone.", **values)])
    return join([overall, say("The largest, “{first}”, carries {share}.", **values)])


def _components(subject: Subject) -> tuple[Table, int]:
    """The table, and how many components have room in it."""
    study = subject.study
    cells: list[Row] = [
        [subject.title(index, marked=True), subject.share(study.components.shares[index]), *ends]
        for index in subject.featured
        for ends in [_extremes(subject, index) if study.data else _sides(subject, index)]
    ]
    shown = max(
        fitting([" ".join(map(str, row)) for row in cells], TABLE_CHARACTERS), min(len(cells), 2)
    )
    rest: list[Row] = []
    if shown < study.kept:
        others = more_components(study.kept - shown)
        rest = [[others, subject.share(study.components.shares[shown:].sum()), None, None]]
    headers = ("Highest", "Lowest") if study.data else ("Rises with", "Falls with")
    built = any(index not in study.given_names for index in range(shown))
    note = [
        say("A component is a weighted sum of the variables, and carries part of their variation."),
        say("Names list the variables that weigh most, with “versus” between opposite signs.")
        if built
        else None,
        subject.dagger_note if subject.doubts.keys() & set(range(shown)) else None,
    ]
    table = Table(
        "components",
        say("The components"),
        columns("Component", "Share", *headers),
        rows([*cells[:shown], *rest]),
        join(note),
    )
    return table, shown


def _few(labels: list[str]) -> Text:
    return join(labels[: fitting(labels, 45)], "; ")


def _extremes(subject: Subject, index: int) -> list[Text]:
    cloud = subject.cloud
    return [_few([cloud.labels[row] for row in cloud.highest(index, 3, sign)]) for sign in (1, -1)]


def _sides(subject: Subject, index: int) -> list[Text]:
    loadings = subject.study.components.loadings[:, index]
    return [_few([subject.labels[j] for j in side]) for side in sides(loadings)]


def _make_up(subject: Subject, count: int) -> list[Figure]:
    """Nothing, if the one column that it would have is all alike."""
    correlations = subject.study.components.correlations[:, :count]
    if np.ptp(correlations) < ALIKE:
        return []
    if subject.is_sequence:
        last = len(correlations) - 1
        shown = np.unique(np.linspace(0, last, MOST_VARIABLES).round().astype(int)).tolist()
    else:  # variables stand with the component that they follow most closely
        sizes = np.abs(correlations).round(9)
        shown = subject.foremost(MOST_VARIABLES)
        shown.sort(key=lambda j: (sizes[j].argmax(), -sizes[j].max()))
    chart = Heatmap(
        tuple(subject.labels[j] for j in shown),
        tuple(key(index) for index in range(count)),
        correlations[shown],
        str(say("Correlation")),
    )
    caption = say("How closely the variables follow each component")
    if len(shown) < len(subject.labels):
        caption = say(
            "How closely {n} of the variables follow each component", n=spelled(len(shown))
        )
    alt = say("Heat map of the correlations between the variables and the components.")
    return [Figure("make-up", caption, str(alt), (chart,))]


def left_out(subject: Subject) -> list[Text]:
    study = subject.study
    items = losses(study.data) if study.data else []
    if study.kept == study.decomposition.rank:
        return [*items, say("Every component is kept, so none of the variation is lost.")]
    dropped = say(
        "The components that are not kept carry {share} of the variation.",
        share=subject.share(1 - study.decomposition.cumulative[study.kept - 1]),
    )
    communalities = study.components.communalities
    poor = [subject.labels[j] for j in np.argsort(communalities)]
    poor = poor[: (communalities < POORLY_REPRESENTED).sum()]
    missed = say(
        "What is kept captures less than {limit} of the variation in {variables}{see}.",
        limit=share(POORLY_REPRESENTED, 0),
        variables=listing(poor, fitting(poor, 70)),
        see=See("loadings"),
    )
    return [*items, join([dropped, missed if poor else None])]
