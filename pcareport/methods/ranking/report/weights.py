"""How the index is built: its components, their direction, and each variable's weight."""

import numpy as np

from pcareport.arrays import Floats, largest
from pcareport.document.charts import Axis, Bars
from pcareport.document.nodes import Figure, Section, Table
from pcareport.document.numbers import fixed, share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import brief_listing, if_any, if_cut, listing, plain, plural, say_if
from pcareport.methods.ranking.fit.direction import Direction
from pcareport.methods.ranking.fit.ranking import Ranking
from pcareport.methods.ranking.report import findings
from pcareport.methods.ranking.report.rows import row_label
from pcareport.reporting.blocks import Cells, by_column, figure_of, paragraph, section_of
from pcareport.reporting.names import key_text, largest_with_room
from pcareport.reporting.presenter import Presenter


def section(ranking: Ranking, view: Presenter) -> Section:
    formula = say(
        "To score an observation, subtract each variable's mean, divide by its standard deviation, "
        "multiply by its weight, and add up{see:index-weights}. Scores have a mean of 0 and a "
        "standard deviation of 1."
    )
    signs = say_if(
        ranking.undeclared,
        "Signs follow the correlations in the data, so check that each one makes sense for its "
        "variable.",
    )
    return section_of(
        "index",
        "How the index is built",
        paragraph(_construction(ranking, view), _reversals(ranking)),
        components_table(ranking, view),
        paragraph(formula, findings.contrary(ranking, view), signs),
        weights_table(ranking, view),
        _explained(ranking, view),
        _contributions(ranking, view),
    )


def _construction(ranking: Ranking, view: Presenter) -> Text:
    first = ranking.pca.directions[0]
    return plural(
        len(ranking.chosen),
        "The index is the standardized score on {component}, which carries {share} of the "
        "variance. Its direction comes from {source}.",
        "The index is an average of the standardized scores on the {n} kept components, each "
        "weighted by its variance{see:index-components}. Together they carry {total} of the "
        "variance.",
        component=view.mention(first.component),
        share=view.share(view.fit.components.shares[first.component]),
        source=_source(view, first),
        total=view.kept_share,
    )


def _source(view: Presenter, direction: Direction) -> Text:
    """What gave a component its direction, as a table's cell."""
    if direction.by_concept:
        return say("the concept “{name}”", name=view.fit.matched[direction.component].name)
    declared = ([view.labels[j] for j in np.flatnonzero(direction.anchors == s)] for s in (1, -1))
    good, bad = (brief_listing(labels, 60) for labels in declared)
    phrase = "declaring {good} good{bad:, and {bad} bad|}" if good else "declaring {bad} bad"
    return say(phrase, good=good, bad=bad)


def _reversals(ranking: Ranking) -> Text | None:
    turned = [key_text(each.component) for each in ranking.pca.directions if each.reversed]
    return if_any(
        len(turned),
        "So that a higher score is better, {keys} is reversed throughout this report: its signs "
        "are opposite to those of a plain analysis.",
        "So that a higher score is better, {keys} are reversed throughout this report: their signs "
        "are opposite to those of a plain analysis.",
        keys=listing(turned),
    )


def components_table(ranking: Ranking, view: Presenter) -> Table | None:
    if len(ranking.chosen) == 1:
        return None
    shown = view.fit.described
    cells: Cells = {
        "Component": map(view.title, shown),
        "Share": map(view.share, view.fit.components.shares[shown]),
        "Weight": map(share, ranking.component_weights[shown]),
        "Direction from": [_source(view, ranking.pca.directions[i]) for i in shown],
    }
    cut = if_cut(len(shown), len(ranking.chosen), "Shown are the first {n} of {total}.")
    return by_column("index-components", "The components of the index", cells, cut)


def weights_table(ranking: Ranking, view: Presenter) -> Table:
    shown = largest(np.abs(ranking.weights).round(12), len(view.printed))
    declared = [say_if(sign, "Good" if sign > 0 else "Bad") for sign in ranking.declared[shown]]
    cells: Cells = {
        "Variable": map(view.label, shown),
        "Declared": declared if ranking.declared.any() else None,
        "Weight": [fixed(weight, 3) for weight in ranking.weights[shown]],
        "Correlation": map(fixed, ranking.correlations[shown]),
        "Share": map(share, ranking.shares[shown]),
    }
    meaning = say(
        "The correlation is with the index. The share is the variable's part in the variance of "
        "the index: its weight times its correlation."
    )
    cut = (
        "Shown are the {n} heaviest of {total} variables. The Excel and JSON exports hold them all."
    )
    notes = meaning, if_cut(len(shown), len(view.labels), cut)
    return by_column("index-weights", "The weights of the index", cells, *notes)


def _explained(ranking: Ranking, view: Presenter) -> Text:
    def largest_part(row: int, sign: int) -> Text:
        parts = ranking.contributions(np.array([row]))[0]
        j = int(np.argmax(sign * parts))
        return say(
            "The largest {gain:gain|loss} for {row} is {part}, from being {above:above|below} the "
            "mean in {variable}.",
            gain=sign > 0,
            row=row_label(ranking, row),
            part=fixed(abs(parts[j])),
            above=bool(sign * ranking.weights[j] > 0),
            variable=view.label(j),
        )

    opening = say("A score is the sum of the variables' contributions{see:contributions}.")
    ends = map(largest_part, ranking.ends(1), (1, -1))
    return join([opening, *ends, say("The Excel export splits every score.")])


def _contributions(ranking: Ranking, view: Presenter) -> Figure:
    ends = ranking.ends(2 if len(ranking) >= 4 else 1)
    parts = ranking.contributions(ends)
    shown = largest_with_room(np.abs(parts).max(axis=0).round(12), view.labels)

    def panel(row: int, values: Floats) -> Bars:
        title = plain("{rank}. {row}", rank=int(ranking.ranks[row]), row=row_label(ranking, row))
        return Bars(tuple(view.labels[j] for j in shown), values[shown], Axis(), title=title)

    alt = join(
        [say("Bar charts of the contributions to the extreme scores."), _explained(ranking, view)]
    )
    cut = "Shown are the {n} of {total} variables that add or take most."
    caption = "What makes the highest and the lowest scores"
    note = if_cut(len(shown), len(view.labels), cut)
    return figure_of("contributions", caption, alt, map(panel, ends, parts), note)
