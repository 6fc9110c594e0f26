"""The report on a ranking, its short form, and its tables in full."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from pcareport.analysis.index.direction import CLEAR_LOADING
from pcareport.arrays import Floats, Ints
from pcareport.compose import pca, reproduce
from pcareport.compose.assemble import assemble, scope, short_form
from pcareport.compose.index import findings, ranking, weights
from pcareport.compose.index.league import League
from pcareport.compose.sections import appendix, meaning
from pcareport.compose.sheets import sheet, sheets
from pcareport.compose.wording import headed
from pcareport.document.nodes import Bullets, Document, Node, Paragraph, Section, Sheet
from pcareport.document.numbers import Kind, fixed
from pcareport.document.text import say
from pcareport.options.report import ReportOptions

BATCH_ROWS = 20_000
KIND = say("A composite index from principal components")

_COLUMNS: dict[str, tuple[str, Kind]] = {
    "score": ("Score", "significant"),
    "rank": ("Rank", "count"),
    "rank_lower": ("Best rank", "count"),
    "rank_upper": ("Worst rank", "count"),
    "percentile": ("Percentile", "share"),
    "quantile": ("Quantile group", "count"),
    "equal_weights_rank": ("Equal-weights rank", "count"),
}


def report(league: League, options: ReportOptions) -> Document:
    subject, data = league.subject, league.ranking.data
    subject.study.prepare_report(subject.plane)
    own = {
        "findings": partial(findings.section, league),
        "ranking": partial(ranking.section, league),
        "index": partial(weights.section, league),
    }
    outline = own | {name: build for name, build in pca.outline(subject).items() if name not in own}
    outline["appendix"] = partial(_appendix, league)
    # The maps say little about a ranking, so they appear only for one who asks for them.
    if not (options.sections or options.plane or "observations" in (options.comments or {})):
        del outline["observations"]
        outline["meaning"] = lambda: _without(meaning.section(subject), "variable-map")
    return assemble(outline, options, KIND, scope(data), [*_sheets(league), *sheets(subject)], data)


def summary(league: League) -> Document:
    league.subject.study.prepare_report(league.subject.plane)
    shown = ranking.printed(league)
    blocks: list[Node] = [
        Paragraph(findings.lead(league)),
        *findings.warnings(league),
        league.table("ranks", say("The ranking"), shown, findings.legend(league)),
        *([weights.components_table(league)] if league.combined else []),
        weights.weights_table(league),
        Bullets((*findings.on_trust(league), *findings.left_out(league))),
    ]
    return short_form(KIND, scope(league.ranking.data), blocks)


def _appendix(league: League) -> Section:
    """The index has its own scoring formula, so that of the components is left to the exports."""
    subject, intervals = league.subject, league.ranking.intervals
    texts = [
        headed(
            "Direction.",
            say(
                "A declared variable has a say in a component's direction if it leads the "
                "component, or if its standardized loading reaches ±{limit}.",
                limit=fixed(CLEAR_LOADING, 1),
            ),
        )
    ]
    if intervals:
        resampling = say(
            "They are percentile intervals from a seeded bootstrap of {units} units, each an "
            "observation or a group of them. A refit's components are matched to these by the "
            "congruence of their loadings, and take their direction from the same variables. Its "
            "weights' distance from the estimate is stretched by the ratio of Student's t to the "
            "normal quantile. Each interval holds for one observation, not for all at once.",
            units=intervals.units,
        )
        texts.append(headed("Rank intervals.", resampling))
    methods = (*appendix.methods(subject), *(Paragraph(text, "small") for text in texts))
    own = {
        "methods": Section("methods", say("Methods"), methods),
        "reproduce": reproduce.section(league.ranking.data, league.ranking.all_options),
    }
    whole = _without(appendix.section(subject), "scoring")
    parts = (own.get(part.id, part) if isinstance(part, Section) else part for part in whole.blocks)
    return replace(whole, blocks=tuple(parts))


def _without(section: Section, part: str) -> Section:
    rest = (node for node in section.blocks if not (isinstance(node, Section) and node.id == part))
    return replace(section, blocks=tuple(rest))


def _sheets(league: League) -> list[Sheet]:
    found, data, labels = league.ranking, league.ranking.data, league.subject.labels
    header = data.id_column or (data.time.column if data.time else "Row")

    def in_order() -> list[Ints]:
        return np.array_split(found.order, len(league) // BATCH_ROWS + 1)

    def ranks() -> Iterator[list[Sequence[str] | Floats]]:
        values = found.columns()
        for rows in in_order():
            yield [league.labels(rows), *(values[name][rows].astype(float) for name in _COLUMNS)]

    def parts() -> Iterator[list[Sequence[str] | Floats]]:
        for rows in in_order():
            yield [league.labels(rows), *found.contributions(rows).T]

    titles, kinds = zip(*_COLUMNS.values(), strict=True)
    kind: Kind = "significant"
    by_variable: dict[str, tuple[Kind, Floats]] = {
        "Mean": (kind, found.study.moments.mean),
        "Std. dev.": (kind, found.study.moments.sd),
        "Weight": (kind, found.weights),
        "Correlation": (kind, found.correlations),
        "Share": ("share", found.shares),
    }
    return [
        Sheet("Ranking", (header, *titles), (None, *kinds), ranks),
        Sheet("Parts of the score", (header, *labels), (None, *[kind] * len(labels)), parts),
        sheet("Index weights", "Variable", labels, by_variable),
    ]
