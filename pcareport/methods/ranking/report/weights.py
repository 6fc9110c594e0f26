"""How the index is built: its components, their direction, and each variable's weight."""

import numpy as np

from pcareport.core.naming import key
from pcareport.core.observations import largest
from pcareport.document.charts import Axis, Bars
from pcareport.document.nodes import Figure, Node, Section, Table
from pcareport.document.numbers import fixed, share
from pcareport.document.text import See, Text, join, say
from pcareport.methods.ranking.fit.direction import Direction
from pcareport.methods.ranking.report import findings
from pcareport.methods.ranking.report.league import League
from pcareport.reporting.wording import (
    IN_EXPORTS,
    Row,
    columns,
    fitting,
    listing,
    paragraph,
    plural,
    rows,
    spelled,
)

MOST_BARS = 10


def section(league: League) -> Section:
    formula = say(
        "To score an observation, subtract each variable's mean, divide by its standard deviation, "
        "multiply by its weight, and add up{see}. Scores have a mean of 0 and a standard deviation "
        "of 1.",
        see=See("index-weights"),
    )
    blocks: list[Node] = [paragraph(_construction(league), _reversals(league))]
    if league.combined:
        blocks.append(components_table(league))
    blocks += [
        paragraph(formula, findings.perverse(league), _check_signs(league)),
        weights_table(league),
        paragraph(_explained(league)),
        _contributions(league),
    ]
    return Section("index", say("How the index is built"), tuple(blocks))


def _construction(league: League) -> Text:
    subject, directions = league.subject, league.ranking.study.directions
    if league.combined:
        return say(
            "The index is an average of the standardized scores on the {n} kept components, each "
            "weighted by its variance{see}. Together they carry {total} of the variance.",
            n=spelled(len(directions)),
            total=subject.kept_share,
            see=See("index-components"),
        )
    index = directions[0].component
    return say(
        "The index is the standardized score on {component}, which carries {share} of the "
        "variance. Its direction comes from {source}.",
        component=subject.mention(index),
        share=subject.share(subject.study.components.shares[index]),
        source=_source(league, directions[0]),
    )


def _source(league: League, direction: Direction) -> Text:
    """A phrase that follows "comes from"."""
    study, labels = league.ranking.study, league.subject.labels
    if direction.by_concept:
        return say("the concept “{name}”", name=study.matched[direction.component].name)
    good, bad = ([labels[j] for j in np.flatnonzero(direction.compass == s)] for s in (1, -1))
    if good and bad:
        phrase = "declaring {good} good, and {bad} bad"
    else:
        phrase = "declaring {good} good" if good else "declaring {bad} bad"
    return say(phrase, good=listing(good, fitting(good, 60)), bad=listing(bad, fitting(bad, 60)))


def _reversals(league: League) -> Text | None:
    turned = [say(key(each.component)) for each in league.ranking.study.directions if each.reversed]
    if not turned:
        return None
    return plural(
        len(turned),
        "So that a higher score is better, {keys} is reversed throughout this report: its signs "
        "are opposite to those of a plain analysis.",
        "So that a higher score is better, {keys} are reversed throughout this report: their signs "
        "are opposite to those of a plain analysis.",
        keys=listing(turned),
    )


def components_table(league: League) -> Table:
    subject, ranking = league.subject, league.ranking
    cells: list[Row] = [
        [
            subject.title(index),
            subject.share(subject.study.components.shares[index]),
            share(ranking.component_weights[index]),
            _source(league, ranking.study.directions[index]),
        ]
        for index in subject.study.described
    ]
    return Table(
        "index-components",
        say("The components of the index"),
        columns("Component", "Share", "Weight", "Direction from"),
        rows(cells),
        say("Shown are the first {n} of {kept}.", n=len(cells), kept=len(ranking.chosen))
        if len(cells) < len(ranking.chosen)
        else None,
    )


def weights_table(league: League) -> Table:
    subject, ranking = league.subject, league.ranking
    shown, declared = league.heaviest(len(subject.printed)), ranking.declared.any()
    words = {1: say("Good"), -1: say("Bad"), 0: None}
    cells: list[Row] = [
        [
            subject.label(j),
            *([words[int(ranking.declared[j])]] if declared else []),
            fixed(ranking.weights[j], 3),
            fixed(ranking.correlations[j]),
            share(ranking.shares[j]),
        ]
        for j in shown
    ]
    note = [
        say(
            "The correlation is with the index. The share is the variable's part in the variance "
            "of the index: its weight times its correlation."
        ),
        say(
            "Shown are the {n} heaviest of {p} variables. {exports}",
            exports=IN_EXPORTS,
            n=len(shown),
            p=len(subject.labels),
        )
        if len(shown) < len(subject.labels)
        else None,
    ]
    headers = columns("Variable", *["Declared"] * int(declared), "Weight", "Correlation", "Share")
    return Table("index-weights", say("The weights of the index"), headers, rows(cells), join(note))


def _check_signs(league: League) -> Text | None:
    if not league.ranking.undeclared:
        return None
    return say(
        "Signs follow the correlations in the data, so check that each one makes sense for its "
        "variable."
    )


def _explained(league: League) -> Text:
    ranking, ends = league.ranking, league.ends(1)
    sentences = [
        say("A score is the sum of the variables' contributions{see}.", see=See("contributions"))
    ]
    for row, parts, sign in zip(ends, ranking.contributions(ends), (1, -1), strict=True):
        j = int(np.argmax(sign * parts))
        sentences.append(
            say(
                "The largest gain for {row} is {part}, from being {side} the mean in {variable}."
                if sign > 0
                else "The largest loss for {row} is {part}, from being {side} the mean in "
                "{variable}.",
                row=league.label(row),
                part=fixed(abs(parts[j])),
                side=say("above" if sign * ranking.weights[j] > 0 else "below"),
                variable=league.subject.label(j),
            )
        )
    return join([*sentences, say("The Excel export splits every score.")])


def _contributions(league: League) -> Figure:
    ranking, labels = league.ranking, league.subject.labels
    ends = league.ends(2 if len(league) >= 4 else 1)
    parts = ranking.contributions(ends)
    shown = largest(np.abs(parts).max(axis=0).round(12), MOST_BARS)
    shown = shown[: fitting([labels[j] for j in shown], 300)]
    panels = tuple(
        Bars(
            tuple(labels[j] for j in shown),
            values[shown],
            Axis(),
            title=str(say("{rank}. {row}", rank=int(ranking.ranks[row]), row=league.label(row))),
        )
        for row, values in zip(ends, parts, strict=True)
    )
    alt = join([say("Bar charts of the contributions to the extreme scores."), _explained(league)])
    note = say(
        "Shown are the {n} of {p} variables that add or take most.", n=len(shown), p=len(labels)
    )
    return Figure(
        "contributions",
        say("What makes the highest and the lowest scores"),
        str(alt),
        panels,
        note if len(shown) < len(labels) else None,
    )
