"""How many components? The eigenvalues, the rules, and multiplicity."""

import numpy as np

from pcareport.core.inference.outcomes import Limits
from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Figure, Section, Table
from pcareport.document.numbers import count
from pcareport.document.text import See, Text, join, say
from pcareport.reporting import dependence
from pcareport.reporting.obstacles import because
from pcareport.reporting.sections import multiplicity
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import Row, columns, level, paragraph, plural, rows, spelled

MOST_PRINTED = 10
FEWEST_SKIPPED = 3  # a shorter gap in the table would look like a misprint
MOST_DRAWN = 30
LOG_SCALE_RATIO = 200  # of the first eigenvalue to the third

_RULES = {
    "kaiser": ("Kaiser's rule", "its eigenvalue is above the mean, {mean}"),
    "broken-stick": ("Broken stick", "its share beats that of a stick broken at random"),
    "scree": ("Scree elbow", "it comes before the elbow of the scree plot"),
    "parallel": ("Parallel analysis", "its eigenvalue beats 95% of those of unrelated variables"),
}


def section(subject: Subject) -> Section:
    blocks = (
        paragraph(choice(subject), _first_interval(subject), dependence.caveat(subject)),
        eigenvalue_table(subject),
        scree(subject),
        paragraph(_agreement(subject)),
        rules_table(subject),
        *multiplicity.blocks(subject),
    )
    return Section("dimensions", say("How many components?"), blocks)


def choice(subject: Subject) -> Text:
    study, keep = subject.study, subject.study.options.keep
    if isinstance(keep, float):
        rule = say(
            "The information content of the first components is their share of the total "
            "variance, and the criterion keeps as few as reach {target}.",
            target=level(keep),
        )
    elif keep in _RULES:
        rule = say("The number of components follows one rule: {rule}.", rule=say(_RULES[keep][0]))
        if study.retention.by_rule(keep) == 0:
            none = say("It would keep none, so the largest is kept for description only.")
            rule = join([rule, none])
    else:
        rule = say("The analyst chose the number of components.")
    result = plural(
        study.kept,
        "One of the {rank} components is kept, with {total} of the variance{see}.",
        "The first {n} of the {rank} components are kept, with {total} of the variance{see}.",
        rank=spelled(study.decomposition.rank),
        total=subject.kept_share,
        see=See("eigenvalues"),
    )
    if study.kept == study.decomposition.rank:
        result = say("Every component is kept{see}.", see=See("eigenvalues"))
    unrotated = say("This section concerns the principal axes, before their rotation.")
    return join([rule, result, unrotated if study.rotation else None])


def _first_interval(subject: Subject) -> Text | None:
    inference = subject.study.inference
    if inference.interval_obstacle:
        reason = because(subject, inference.interval_obstacle)
        return say("The eigenvalues have no robust intervals, because {reason}.", reason=reason)
    assert inference.jackknife
    limits = inference.jackknife.eigenvalues()
    if not np.isfinite(limits.upper[0]):
        return None
    return say(
        "The largest eigenvalue is {value}, with a robust {level} interval from {lower} to "
        "{upper}.",
        value=subject.eigenvalue(subject.study.decomposition.values[0]),
        level=subject.confidence,
        lower=subject.eigenvalue(limits.lower[0]),
        upper=subject.eigenvalue(limits.upper[0]),
    )


def intervals(subject: Subject) -> dict[str, Limits]:
    """The eigenvalue intervals that may be printed, by form."""
    inference = subject.study.inference
    found = {"Robust": inference.jackknife.eigenvalues()} if inference.jackknife else {}
    if not (inference.dependence.trending or subject.study.descriptive):
        found["Textbook"] = inference.textbook_limits
    return found


def eigenvalue_table(subject: Subject) -> Table:
    study, decomposition = subject.study, subject.study.decomposition
    printed = [*range(min(decomposition.rank, max(MOST_PRINTED, study.kept + 1)))]
    skips = study.kept - 1 - MOST_PRINTED >= FEWEST_SKIPPED
    if skips:
        del printed[MOST_PRINTED : study.kept - 1]
    limits = intervals(subject)
    headers = columns("Component", "Eigenvalue", "Share", "Cumulative")
    for form in limits:
        spanner = say("{form} {level} interval", form=say(form), level=subject.confidence)
        headers += columns("Lower", "Upper", spanner=spanner)
    cells: list[Row] = [
        [
            subject.axis_title(i) if i in study.described else subject.axis_key(i),
            subject.eigenvalue(decomposition.values[i]),
            subject.share(decomposition.shares[i]),
            subject.share(decomposition.cumulative[i]),
            *(
                subject.eigenvalue(end[i])
                for each in limits.values()
                for end in (each.lower, each.upper)
            ),
        ]
        for i in printed
    ]
    dropped = sum(i >= study.kept for i in printed)
    note = [
        say("The components below the rule are dropped.") if dropped else None,
        say("Shown are {shown} of the {rank}.", shown=len(printed), rank=decomposition.rank)
        if len(printed) < decomposition.rank
        else None,
        say(
            "The rows skip from {before} to {after}.",
            before=subject.axis_key(MOST_PRINTED - 1),
            after=subject.axis_key(study.kept - 1),
        )
        if skips
        else None,
        say("Textbook intervals (Anderson's) assume independent, normal observations.")
        if "Textbook" in limits
        else None,
    ]
    return Table("eigenvalues", say("Eigenvalues"), headers, rows(cells), join(note), dropped)


def scree(subject: Subject) -> Figure:
    study, decomposition = subject.study, subject.study.decomposition
    shown = slice(min(decomposition.rank, MOST_DRAWN))
    numbers = np.arange(1.0, decomposition.rank + 1)
    dropped = numbers > study.kept
    form, limits = next(iter(intervals(subject).items()), (None, None))
    values = decomposition.values
    steep = values[0] > LOG_SCALE_RATIO * values[min(2, len(values) - 1)]
    observed = Series(
        str(say("Observed")),
        numbers[shown],
        values[shown],
        limits.lower[shown] if limits else None,
        limits.upper[shown] if limits else None,
        hollow=dropped[shown],
    )
    chance = Series(
        str(say("Unrelated variables")),
        numbers[shown],
        study.retention.parallel[shown],
        role="reference",
        markers=False,
    )
    x = Axis(str(say("Axis" if study.rotation else "Component")), "integer")
    plot = Lines(
        x,
        Axis(str(say("Eigenvalue")), "log" if steep else "linear"),
        (observed, chance),
        title=str(say("Scree plot")),
    )
    reach = slice(max(MOST_DRAWN, study.kept + MOST_DRAWN // 3))
    running = decomposition.cumulative[reach]
    content = Lines(
        x,
        Axis(str(say("Cumulative share")), "percent", (0, 1.04)),
        (Series("", numbers[reach], running, markers=len(running) <= 50, hollow=dropped[reach]),),
        (Guide("y", subject.target_share, str(level(subject.target_share))),),
        str(say("Information content")),
    )
    note = [
        say("Hollow markers are dropped components.") if dropped[shown].any() else None,
        say(
            "Whiskers are {form} {level} intervals.",
            form=say(form.lower()),
            level=subject.confidence,
        )
        if form
        else None,
        say("The line for unrelated variables is the 95th percentile from parallel analysis."),
    ]
    alt = join([say("Scree plot, and cumulative share of the variance."), choice(subject)])
    caption = say("Eigenvalues and information content")
    return Figure("scree", caption, str(alt), (plot, content), join(note))


def _counts(subject: Subject) -> dict[str, int]:
    return {rule: subject.study.retention.by_rule(rule) for rule in _RULES}


def _agreement(subject: Subject) -> Text:
    counts, retention = _counts(subject).values(), subject.study.retention
    purpose = plural(
        retention.by_information(subject.target_share),
        "Reaching {target} takes one component. That is a goal of compression, not evidence of "
        "structure, so other rules stand beside it{see}.",
        "Reaching {target} takes {n} components. That is a goal of compression, not evidence of "
        "structure, so other rules stand beside it{see}.",
        target=level(subject.target_share),
        see=See("rules"),
    )
    fewest, most = min(counts), max(counts)
    if fewest == most:
        spread = plural(most, "They all keep one component.", "They all keep {n} components.")
    else:
        sentence = (
            "They keep {a} or {b}." if len(set(counts)) == 2 else "They keep from {a} to {b}."
        )
        spread = say(sentence, a=fewest, b=most)
    return join([purpose, spread])


def rules_table(subject: Subject) -> Table:
    study, retention = subject.study, subject.study.retention
    target = subject.target_share
    mean = subject.eigenvalue(retention.mean_eigenvalue)
    rules = [
        (
            say("Information content"),
            say("those before it fall short of {target}", target=level(target)),
            retention.by_information(target),
        ),
        *(
            (say(_RULES[rule][0]), say(_RULES[rule][1], mean=mean), kept)
            for rule, kept in _counts(subject).items()
        ),
    ]
    shares = [0.0, *study.decomposition.cumulative]
    note = [
        say(
            "The elbow is the point farthest below the straight line from the first to the last "
            "point of the scree plot."
        ),
        say("Parallel analysis assumes plain, independent rows, so here it may keep too many.")
        if study.inference.dependence.kind != "independent" or study.descriptive
        else None,
    ]
    return Table(
        "rules",
        say("The number of components, by five rules"),
        columns("Rule", "Keeps a component while", "Components", "Share"),
        rows([name, test, count(kept), subject.share(shares[kept])] for name, test, kept in rules),
        join(note),
    )
