"""Trending series: the report is about their changes, and their levels come second."""

from dataclasses import replace
from functools import partial
from typing import TypeVar

from pcareport.document.nodes import Figure, Section, Sheet, Table
from pcareport.document.rewrite import prefixed
from pcareport.document.text import Code, Text, say
from pcareport.document.wording import plain
from pcareport.inputs import log
from pcareport.methods.pca.report.export import pca_numbers
from pcareport.reporting import dependence
from pcareport.reporting.blocks import section_of
from pcareport.reporting.contract import Contents, Sentences
from pcareport.reporting.over_time import over_time
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.reproduce import Recipe
from pcareport.reporting.sections import appendix, dimensions
from pcareport.reporting.sheets import sheets

Captioned = TypeVar("Captioned", Table, Figure)

_ADVICE = say(
    "The series trend, so the report leads with their changes. Scores, names and a saved model are "
    "those of the levels. To have those of the changes, give {option}; “none” leads with the "
    "levels.",
    option=Code("preprocess"),
)


def with_levels(of_changes: Contents, changes: Presenter, levels: Presenter) -> Contents:
    """The exports and the recipe stay those of the table as given."""
    log.info("%s", _ADVICE)
    *body, last = of_changes.sections.items()
    return replace(
        of_changes,
        source=levels.fit.source,
        recipe=Recipe(levels.fit.options, "pca", "pca"),
        cautions=_cautions(of_changes, changes),
        left_out=[_trends(changes, levels), *of_changes.left_out],
        sections=dict([*body, ("levels", partial(_section, levels)), last]),
        tables=lambda: [*map(_of_changes, filter(None, of_changes.tables())), *_tables(levels)],
        sheets=lambda: [*sheets(levels), *map(_sheet_of_changes, of_changes.sheets())],
        numbers=lambda: {**pca_numbers(levels), "changes": of_changes.numbers()},
    )


def _cautions(of_changes: Contents, changes: Presenter) -> Sentences:
    if not changes.fit.inference.dependence.trending:
        return of_changes.cautions
    drift = say(
        "The {share} may be overstated: the changes stayed high or low for long stretches, and "
        "such slow-moving series can line up by coincidence.",
        share=changes.share(changes.fit.components.shares[0]),
    )
    return [drift if each == dependence.caution(changes) else each for each in of_changes.cautions]


def _trends(changes: Presenter, levels: Presenter) -> Text:
    ours, theirs = (view.fit.components.shares[0] for view in (changes, levels))
    return say(
        "{some:Some of these|These} series trend, which makes even unrelated ones look related, so "
        "only their changes were analysed{inflated:: with the trends left in, the {ours} would be "
        "{theirs}|}{see:levels}.",
        some=levels.fit.inference.dependence.first_trending != 0,
        inflated=bool(theirs > ours),
        ours=changes.share(ours),
        theirs=changes.share(theirs),
    )


def _section(levels: Presenter) -> Section:
    text = say(
        "The rest of this report is about changes. Here are the components of the series as they "
        "were given{see:eigenvalues}, with their loadings{see:loadings}. Series that drift over "
        "time look related even when they are not, and their shares depend on the span of time "
        "observed, so these components describe this period only."
    )
    blocks = (text, *map(_of_levels, _level_tables(levels)), *over_time(levels))
    titled = [_of_levels(each) if isinstance(each, Figure) else each for each in blocks]
    return replace(prefixed(section_of("", "The levels", *titled), "levels"), id="levels")


def _level_tables(levels: Presenter) -> list[Table]:
    return [dimensions.eigenvalue_table(levels), appendix.loadings_table(levels)]


def _tables(levels: Presenter) -> list[Table]:
    return [prefixed(_of_levels(table), "levels") for table in _level_tables(levels)]


def _of_levels(node: Captioned) -> Captioned:
    return replace(node, caption=say("{caption}, in levels", caption=node.caption))


def _of_changes(table: Table) -> Table:
    return replace(table, caption=say("{caption}, in changes", caption=table.caption))


def _sheet_of_changes(sheet: Sheet) -> Sheet:
    return replace(sheet, name=plain("{name}, in changes", name=sheet.name))
