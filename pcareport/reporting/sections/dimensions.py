"""How many components? The eigenvalues, the rules, and multiplicity."""

import numpy as np

from pcareport.core.retention import most_factors
from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Figure, Section, Table
from pcareport.document.numbers import count
from pcareport.document.text import Text, join, say
from pcareport.document.wording import (
    capped,
    confidence,
    if_cut,
    level,
    plain,
    plural,
    say_if,
    spelled,
)
from pcareport.reporting.blocks import (
    Cells,
    Row,
    by_column,
    columns,
    figure_of,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.hypotheses import because
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import multiplicity

MOST_PRINTED = 10
FEWEST_SKIPPED = 3  # a shorter gap in the table would look like a misprint
MOST_DRAWN = 30
LOG_SCALE_RATIO = 200  # of the first eigenvalue to the third

_RULES = {
    "information": ("Information content", "those before it fall short of {target}"),
    "kaiser": ("Kaiser's rule", "its eigenvalue is above the mean, {mean}"),
    "broken-stick": ("Broken stick", "its share beats that of a stick broken at random"),
    "scree": ("Scree elbow", "it comes before the elbow of the scree plot"),
    "parallel": ("Parallel analysis", "it beats 95% of chance values, if the Wilks test rejects"),
    "bai-ng": (
        "Bai and Ng's criterion",
        "their criterion is short of its minimum, up to {most}",
    ),
}


def section(view: Presenter) -> Section:
    blocks = (
        paragraph(choice(view), _first_interval(view)),
        eigenvalue_table(view),
        scree(view),
        paragraph(_agreement(view)),
        rules_table(view),
        multiplicity.section(view),
    )
    return section_of("dimensions", "How many components?", *blocks)


def choice(view: Presenter) -> Text:
    fit, keep = view.fit, view.fit.options.keep
    if isinstance(keep, float):
        rule = say(
            "The information content of the first components is their share of the total "
            "variation, and the criterion keeps as few as reach {target}.",
            target=level(keep),
        )
        more = "More are kept, so that each of the analyst's concepts has its component."
        rule = join([rule, say_if(fit.matched and fit.kept > fit.retention.count(keep), more)])
    elif keep in _RULES:
        rule = say("The number of components follows one rule: {rule}.", rule=say(_RULES[keep][0]))
        none = "It would keep none, so the largest is kept for description only."
        rule = join([rule, say_if(fit.retention.by_rule(keep) == 0, none)])
    else:
        rule = say("The analyst chose the number of components.")
    result = say_if(fit.kept == fit.rank, "Every component is kept{see:eigenvalues}.") or plural(
        fit.kept,
        "One of the {rank} components is kept, with {total} of the variation{see:eigenvalues}.",
        "The first {n} of the {rank} components are kept, with {total} of the "
        "variation{see:eigenvalues}.",
        rank=spelled(fit.rank),
        total=view.kept_share,
    )
    axes = say_if(fit.rotation, "This section concerns the principal axes, before their rotation.")
    return join([rule, result, axes])


def _first_interval(view: Presenter) -> Text | None:
    inference = view.fit.inference
    if not (inference.jackknife and (limits := inference.limits)):
        reason = because(view, inference.no_intervals)
        return say("The eigenvalues have no robust intervals, because {reason}.", reason=reason)
    return say_if(
        np.isfinite(limits.upper[0]) and not any(0 in block for block in inference.ties),
        "The largest eigenvalue is {value}, with a robust {level} interval from {lower} to "
        "{upper}.",
        value=view.eigenvalue(view.fit.decomposition.values[0]),
        level=confidence(view.fit.options.alpha),
        lower=view.eigenvalue(limits.lower[0]),
        upper=view.eigenvalue(limits.upper[0]),
    )


def eigenvalue_table(view: Presenter) -> Table:
    fit, found, limits = view.fit, view.fit.decomposition, view.fit.inference.limits
    room = capped(fit.rank, MOST_PRINTED)
    printed = [*range(min(fit.rank, max(room, fit.kept + 1)))]
    if skips := room < fit.rank and fit.kept - 1 - MOST_PRINTED >= FEWEST_SKIPPED:
        del printed[MOST_PRINTED : fit.kept - 1]
    headers = columns("Component", "Eigenvalue", "Share", "Cumulative")
    if limits:
        spanner = say(
            "{robust:Robust|Textbook} {level} interval",
            robust=bool(fit.data),
            level=confidence(fit.options.alpha),
        )
        headers += columns("Lower", "Upper", spanner=spanner)

    def row(i: int) -> Row:
        name = view.axis_title(i) if i in fit.described else view.axis_key(i)
        shares = view.share(found.shares[i]), view.share(found.cumulative[i])
        ends = map(view.eigenvalue, (limits.lower[i], limits.upper[i]) if limits else ())
        return [name, view.eigenvalue(found.values[i]), *shares, *ends]

    dropped = sum(i >= fit.kept for i in printed)
    before, after = view.axis_key(MOST_PRINTED - 1), view.axis_key(fit.kept - 1)
    anderson = "Textbook intervals (Anderson's) assume independent, normal observations."
    notes = [
        say_if(dropped, "The components below the rule are dropped."),
        if_cut(len(printed), fit.rank, "Shown are {n} of the {total}."),
        say_if(skips, "The rows skip from {before} to {after}.", before=before, after=after),
        say_if(limits and not fit.data, anderson),
        say_if(
            ties := [view.axes(block) for block in fit.inference.ties if block[0] in printed],
            "Eigenvalues that are not shown to differ share one interval, which holds for each of "
            "them: {blocks}.",
            blocks=join(ties, "; "),
        ),
    ]
    cells = map(row, printed)
    return table_of("eigenvalues", "Eigenvalues", headers, cells, *notes, footer=dropped)


def scree(view: Presenter) -> Figure:
    fit, values = view.fit, view.fit.decomposition.values
    numbers, shown = np.arange(1.0, fit.rank + 1), slice(MOST_DRAWN)
    dropped = numbers > fit.kept
    limits = fit.inference.limits
    lower, upper = (limits.lower[shown], limits.upper[shown]) if limits else (None, None)
    observed = Series(
        plain("Observed"), numbers[shown], values[shown], lower, upper, hollow=dropped[shown]
    )
    bars = numbers[shown], fit.retention.parallel[shown]
    chance = Series(plain("Unrelated variables"), *bars, role="reference", markers=False)
    steep = values[0] > LOG_SCALE_RATIO * values[min(2, len(values) - 1)]
    x = Axis(plain("Axis" if fit.rotation else "Component"), "integer")
    y = Axis(plain("Eigenvalue"), "log" if steep else "linear")
    plot = Lines(x, y, (observed, chance), title=plain("Scree plot"))

    reach = slice(max(MOST_DRAWN, fit.kept + MOST_DRAWN // 3))
    running = fit.cumulative[reach]
    content = Lines(
        x,
        Axis(plain("Cumulative share"), "percent", (0, 1.04)),
        (Series("", numbers[reach], running, markers=len(running) <= 50, hollow=dropped[reach]),),
        (Guide("y", fit.target_share, str(level(fit.target_share))),),
        plain("Information content"),
    )
    whiskers = "Whiskers are {robust:robust|textbook} {level} intervals."
    notes = [
        say_if(dropped[shown].any(), "Hollow markers are dropped components."),
        say_if(limits, whiskers, robust=bool(fit.data), level=confidence(fit.options.alpha)),
        say("The line for unrelated variables is the 95th percentile from parallel analysis."),
    ]
    alt = join([say("Scree plot, and cumulative share of the variation."), choice(view)])
    return figure_of("scree", "Eigenvalues and information content", alt, (plot, content), *notes)


def _agreement(view: Presenter) -> Text:
    retention, target = view.fit.retention, view.fit.target_share
    purpose = plural(
        retention.by_information(target),
        "Reaching {target} takes one component.",
        "Reaching {target} takes {n} components.",
        target=level(target),
    )
    others = say(
        "That is a goal of compression, not evidence of structure, so other rules stand beside "
        "it{see:rules}."
    )
    counts = set(map(retention.by_rule, retention.rules))
    if len(counts) == 1:
        spread = plural(
            max(counts), "They all keep one component.", "They all keep {n} components."
        )
    else:
        sentence = "They keep {a} or {b}." if len(counts) == 2 else "They keep from {a} to {b}."
        spread = say(sentence, a=min(counts), b=max(counts))
    return join([purpose, others, spread])


def rules_table(view: Presenter) -> Table:
    fit, shares = view.fit, [0.0, *view.fit.cumulative]
    counts = fit.retention.counts(fit.target_share)
    bars = {
        "target": level(fit.target_share),
        "most": count(most_factors(fit.rank)),
        "mean": view.eigenvalue(fit.retention.mean_eigenvalue),
    }
    cells: Cells = {
        "Rule": [say(_RULES[rule][0]) for rule in counts],
        "Keeps a component while": [say(_RULES[rule][1], **bars) for rule in counts],
        "Components": map(count, counts.values()),
        "Share": [view.share(shares[kept]) for kept in counts.values()],
    }
    elbow = say(
        "The elbow is the point farthest below the straight line from the first to the last point "
        "of the scree plot."
    )
    caveat = say_if(
        fit.inference.dependence.trending or fit.inference.descriptive,
        "Parallel analysis does not allow for trends or weighted pairs, so it may keep too many.",
    )
    caption = say("The number of components, by {n} rules", n=spelled(len(counts)))
    return by_column("rules", caption, cells, elbow, caveat)
