"""How the index is built: its components, their direction, each variable's weight, the pillars."""

import numpy as np

from pcareport.arrays import largest
from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import count, fixed, share, significant
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import (
    brief_listing,
    capped,
    if_cut,
    listing,
    room_for,
    say_if,
)
from pcareport.methods.ranking.fit.direction import Direction
from pcareport.methods.ranking.report import basis
from pcareport.methods.ranking.report.terms import Terms
from pcareport.reporting.blocks import Cells, by_column, paragraph, section_of
from pcareport.reporting.names import key_text

MOST_WEIGHTS, MOST_ANSWERS, MOST_PILLARS = 20, 45, 12
_CUT = "Shown are the {n} heaviest of {total}. The Excel and JSON exports hold them all."


def section(terms: Terms) -> Section:
    formula = say(
        "A score is the sum of the points for the answers given{see:index-weights}."
        if _by_answers(terms)
        else "To get a score, subtract each variable's mean, divide by its standard deviation, "
        "multiply by its weight, and add up{see:index-weights}."
    )
    recoded = say_if(
        terms.index.pca.estimate.recoding,
        "This applies to the values as the analysis recoded them, which a saved model does too.",
    )
    scale = say(
        "Scores have a mean of 0 and a standard deviation of 1. On the scale from 0 to 100, the "
        "lowest of them is 0 and the highest is 100."
    )
    others = say_if(
        terms.view.fit.kept > len(terms.index.chosen),
        "The other components in this report only describe the data, and have no part in the "
        "index.",
    )
    components, weights = tables(terms)
    return section_of(
        "index",
        "How the index is built",
        paragraph(_construction(terms), _reversals(terms), others),
        components,
        paragraph(formula, recoded, scale, basis.winsorizing(terms), basis.contrary(terms)),
        weights,
        _pillars(terms),
    )


def _construction(terms: Terms) -> Text:
    index, view, first = terms.index, terms.view, terms.index.pca.directions[0]
    return say(
        "The index is {n:the standardized score on {component}, which carries {share} of the "
        "variation. Its direction comes from {concept:the concept “{concept}”|declaring "
        "{good:{good} good{bad:, and {bad} bad|}|{bad} bad}}|an average of the standardized scores "
        "on # components, each weighted by its variance{see:index-components}. Together they carry "
        "{share} of the variation}.",
        n=len(index.chosen),
        component=view.mention(first.component),
        share=view.share(view.fit.components.joint_share(index.chosen)),
        **_source(terms, first),
    )


def _source(terms: Terms, direction: Direction) -> dict[str, Text]:
    """What gave a component its direction."""
    view, anchors = terms.view, direction.anchors
    good, bad = ([view.labels[j] for j in np.flatnonzero(anchors == s)] for s in (1, -1))
    concept = view.fit.matched[direction.component].name if direction.by_concept else Text()
    return {
        "concept": as_text(concept),
        "good": brief_listing(good, 60),
        "bad": brief_listing(bad, 60),
    }


def _reversals(terms: Terms) -> Text | None:
    turned = [key_text(each.component) for each in terms.index.pca.directions if each.reversed]
    return say_if(
        turned,
        "So that a higher score is better, {keys} {several:are|is} reversed throughout this "
        "report: {several:their|its} signs are opposite to those of a plain analysis.",
        keys=listing(turned),
        several=len(turned) > 1,
    )


def _components(terms: Terms) -> Table | None:
    index, view = terms.index, terms.view
    if len(index.chosen) == 1:
        return None
    shown = index.chosen[: capped(len(index.chosen), 6)]
    directions = index.pca.directions[: len(shown)]
    source = (
        "{concept:the concept “{concept}”|declaring {good:{good} good{bad:, and {bad} bad|}|{bad} "
        "bad}}"
    )
    cells: Cells = {
        "Component": map(view.title, shown),
        "Share": map(view.share, view.fit.components.shares[shown]),
        "Weight": map(share, index.component_weights[: len(shown)]),
        "Direction from": [say(source, **_source(terms, each)) for each in directions],
    }
    cut = if_cut(len(shown), len(index.chosen), "Shown are the first {n} of {total}.")
    return by_column("index-components", "The components of the index", cells, cut)


def _by_answers(terms: Terms) -> bool:
    return terms.index.by_answers and not terms.index.pca.estimate.recoding


def tables(terms: Terms) -> list[Table | None]:
    return [_components(terms), _points(terms) if _by_answers(terms) else _weights(terms)]


def _weights(terms: Terms) -> Table:
    index, view = terms.index, terms.view
    room = capped(len(view.labels), room_for(view.labels, MOST_WEIGHTS))
    shown = largest(np.abs(index.weights).round(12), room)
    declared = [say_if(sign, "Good" if sign > 0 else "Bad") for sign in index.declared[shown]]
    cells: Cells = {
        "Variable": map(view.label, shown),
        "Declared": declared if any(declared) else None,
        "Weight": [fixed(weight, 3) for weight in index.weights[shown]],
        "Correlation": map(fixed, index.correlations[shown]),
        "Share": map(share, index.shares[shown]),
    }
    meaning = say(
        "The correlation is with the index. The share is the variable's part in the variance of "
        "the index: its weight times its correlation."
    )
    notes = meaning, if_cut(len(shown), len(view.labels), _CUT)
    return by_column("index-weights", "The weights of the index", cells, *notes)


def _points(terms: Terms) -> Table:
    """A scorecard, with the levels of a category together and the best of them first."""
    index, view, folding = terms.index, terms.view, terms.view.fit.folding
    mean, slopes = index.pca.moments.mean, index.slopes
    without, alone = -folding.sum(slopes * mean)[folding.owners], ~folding.split[folding.owners]
    shown = index.listed[: capped(len(mean), room_for(view.labels, MOST_ANSWERS))]
    binary, numbers = index.binary, ~index.binary[shown]
    cells: Cells = {
        "Answer": map(view.label, shown),
        "Share with it": [share(mean[j]) if binary[j] else None for j in shown],
        "Points with it": [fixed(without[j] + slopes[j], 3) if binary[j] else None for j in shown],
        "Points without": [fixed(without[j], 3) if binary[j] & alone[j] else None for j in shown],
        "Mean": [None if binary[j] else significant(mean[j], 3) for j in shown],
        "Points per unit": [None if binary[j] else significant(slopes[j], 3) for j in shown],
    }
    if not numbers.any():
        cells["Mean"] = cells["Points per unit"] = None
    notes = [
        say_if(not alone.all(), "Of a category, only the level that applies counts."),
        say_if(numbers.any(), "A quantity earns its points for each unit above its mean."),
        if_cut(len(shown), len(view.labels), _CUT),
    ]
    return by_column("index-weights", "The points for each answer", cells, *notes)


def _pillars(terms: Terms) -> Section | None:
    index = terms.index
    if not index.pillars:
        return None
    names, shares = list(index.pillars), index.by_part(index.shares)[: len(index.pillars)]
    shown = largest(shares.round(12), capped(len(names), MOST_PILLARS))
    correlations = np.array(list(index.pillars.values())) @ index.correlations
    sizes = [sum(own[0] in each for own in index.columns) for each in index.themes.values()]
    cells: Cells = {
        "Pillar": [as_text(names[i]) for i in shown],
        "Variables": [count(sizes[i]) for i in shown],
        "Share of the index": map(share, shares[shown]),
        "Correlation with it": map(fixed, correlations[shown]),
    }
    text = say(
        "Each theme has a sub-index: the first principal component of its own variables, turned "
        "the way that they are declared, or else the way of the index. The index is built from the "
        "variables, so the sub-indices do not add up to it. The pillars' contributions, each the "
        "sum of its variables', do, and the exports hold both. Of the index's variation, {pillar} "
        "supplies the most, {part}{see:pillar-table}.",
        pillar=names[shown[0]],
        part=share(shares[shown[0]], 0),
    )
    cut = if_cut(len(shown), len(names), _CUT)
    table = by_column("pillar-table", "The pillars of the index", cells, cut)
    return section_of("pillars", "Pillars", text, table)
