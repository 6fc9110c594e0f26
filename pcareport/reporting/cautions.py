"""Sentences on the limits of a PCA's findings. Each rule gives one, or None."""

from collections.abc import Sequence

import numpy as np

from pcareport.arrays import Floats
from pcareport.core.components import leading_variables
from pcareport.core.stability import DominantRow, Doubt, doubt_about
from pcareport.document.numbers import share
from pcareport.document.text import See, Text, join, say
from pcareport.document.wording import (
    brief_listing,
    if_any,
    listing,
    say_if,
)
from pcareport.reporting import dependence, evidence
from pcareport.reporting.hypotheses import because
from pcareport.reporting.names import key_text
from pcareport.reporting.presenter import Presenter

OVERWEIGHT = 0.6  # of the total variance, and three times that of any other variable
MOST_DOMINANT = 2
FAR_OUT = 2.0  # times an outlier cutoff


def no_structure(view: Presenter) -> bool:
    if (rejected := view.fit.inference.wilks.rejected) is None:
        return view.fit.n_dimensions == 0
    return not (rejected or view.fit.inference.inconclusive)


def like_chance(view: Presenter, index: int) -> bool:
    """Whether a component lies beyond the dimensions that stand out. A rotation mixes them all."""
    count = view.fit.n_dimensions
    return count is not None and index >= count and not view.fit.rotation


def on_chance(view: Presenter, shown: Sequence[int]) -> Text | None:
    """The note under a table that has these components in its columns."""
    keys = [key_text(index) for index in shown if like_chance(view, index)]
    return if_any(
        len(keys),
        "{keys} does not stand out from chance.",
        "{keys} do not stand out from chance.",
        keys=listing(keys, len(keys)),
    )


def foremost(view: Presenter) -> list[Text | None]:
    """The cautions that stand right under the lead."""
    return [dependence.caution(view), *view.description.cautions, on_units(view)]


def overweight(spread: Floats) -> tuple[int, float] | None:
    """The variable that outweighs all the others, and its share of the total variance."""
    shares = spread**2 / (spread @ spread)
    runner_up, largest = np.argsort(shares)[-2:]
    heavy = shares[largest] >= max(OVERWEIGHT, 3 * shares[runner_up])
    return (largest, shares[largest]) if heavy else None


def on_units(view: Presenter) -> Text | None:
    found = overweight(view.fit.spread)
    return found and say(
        "The variables are not standardized, and {variable} alone supplies {share} of their total "
        "variation, so the result is mostly about that one variable.",
        variable=view.label(found[0]),
        share=view.share(found[1]),
    )


def on_trust(view: Presenter, shown: range, quoted: int, counted: bool) -> list[Text | None]:
    """Of a page that has `shown` some components and `quoted` the share of so many. It may have
    `counted` those that stand out from chance, which says that the variables are related."""
    inference = view.fit.inference
    rows = [dominated(view, row) for row in _dominant(view, shown)]
    rest = *view.description.estimated, _unmatched(view), *rows
    if inference.descriptive:
        sentence = (
            "This is a description of these data, with no tests or margins of error, because "
            "{reason}. The components' names are therefore tentative."
        )
        return [say(sentence, reason=because(view, inference.no_intervals)), *rest]
    # There the lead, or a caution, has said that the patterns may not be real.
    if (
        no_structure(view)
        or inference.dependence.trending
        or (counted and not view.fit.n_dimensions)
    ):
        return [dependence.trust(view), *rest]
    related = None if counted else join([evidence.relatedness(view), evidence.dimensions(view)])
    sampling = evidence.precision(view, quoted), tentative(view, shown), dependence.trust(view)
    return [related, *sampling, _by_arithmetic(view, shown), *rest]


def finer_points(view: Presenter, shown: range) -> list[Text | None]:
    """For the analyst. They do not change the answer, or the report gives them further on."""
    numbered = [
        say(
            "The extreme observation in {key} is {row}.", key=key_text(row.component), row=row.label
        )
        for row in _dominant(view, shown)
        if not view.named_rows
    ]
    return [*numbered, dependence.allowance(view), _stray(view, shown), curved(view)]


def _dominant(view: Presenter, shown: range) -> list[DominantRow]:
    """Beyond the first component, only a row that makes the pattern is worth a mention."""
    found = (row for row in view.dominant_rows if row.component in shown)
    return [row for row in found if not (row.component and row.survives)][:MOST_DOMINANT]


def _by_arithmetic(view: Presenter, shown: range) -> Text | None:
    """On the first of these components whose strongest variables are bound to be related."""
    namer, relations = view.namer, view.fit.inference.relations if view.fit.data else []
    twins = {original: twin for twin, original in namer.twins().items()}
    for index in shown:
        strongest, key = namer.leading(index)[: 3 if index else 6], key_text(index)
        leading = {namer.variables[j].name for j in leading_variables(namer.loadings(index))}
        for j in (j for j in strongest if twins.get(namer.variables[j].name) in leading):
            twice = (
                "The share of {key} is inflated, since {x} is in the data twice: also as {twin}."
            )
            return say(twice, key=key, x=namer.short[j], twin=twins[namer.variables[j].name])
        for each in (x for x in relations if x.kind != "other" or len(x.members) == 2):
            seen = {*strongest} & {*each.members}
            if each.left_out in seen and len(seen) >= max(len(each.members) - 1, 2):
                return say(
                    "{key} holds partly by definition, since {x} can be calculated from {parts}.",
                    key=key,
                    x=namer.short[each.left_out],
                    parts=listing([namer.short[j] for j in each.members if j != each.left_out]),
                )
    return None


def tentative_name(view: Presenter, index: int) -> Text | None:
    if not (doubt := view.doubts.get(index)):
        return None
    return say("The name is tentative, because {reason}.", reason=why_tentative(view, doubt))


def why_tentative(view: Presenter, doubt: Doubt) -> Text:
    """A clause that follows the word "because"."""
    if doubt.reason == "no-structure":
        return say("the variables are not shown to be related")
    if doubt.reason == "untested":
        return say("these data cannot show that new data would give the same patterns")
    if view.fit.rotation:
        return say(
            "a component that was dropped is not shown to be smaller than those kept, so another "
            "sample could give other components"
        )
    return say(
        "{axes} are not shown to differ in size, so another sample could mix them",
        axes=view.axes(range(doubt.pairs[0].start, doubt.pairs[-1].stop)),
    )


def tentative(view: Presenter, shown: range) -> Text | None:
    doubts = {i: doubt for i in shown if (doubt := doubt_about(view.fit, i))}
    if doubts and (view.fit.rotation or any(each.reason != "tied" for each in doubts.values())):
        reason = why_tentative(view, next(iter(doubts.values())))
        return say("The components are tentative, because {reason}.", reason=reason)
    runs: list[list[int]] = []
    for index, doubt in doubts.items():
        if not runs or doubt.pairs[0].start == index:
            runs.append([])
        runs[-1].append(index)
    return join(_tied(view, run) for run in runs)


def _tied(view: Presenter, run: list[int]) -> Text:
    """One alone is tied with the next, which the page does not show."""
    shares = list(map(view.share, view.fit.decomposition.shares[run]))
    first, last = key_text(run[0]), key_text(run[-1])
    if len(run) == 1:
        return say(
            "The exact make-up of {key} is tentative: new data could add a variable to it, or "
            "drop one.",
            key=first,
        )
    return say(
        "{first} {two:and|to} {last} are tentative: these data cannot confirm their order of size "
        "({shares}), so new data could change which variables belong to each.",
        first=first,
        two=len(run) == 2,
        last=last,
        shares=listing(shares),
    )


def _unmatched(view: Presenter) -> Text | None:
    names = [f"“{match.name}”" for match in view.fit.matches if match.mismatch]
    return if_any(
        len(names),
        "The concept {names} has no component of its own, so its name is not used{see}.",
        "The concepts {names} have no components of their own, so their names are not used{see}.",
        names=brief_listing(names, 120),
        see=See("concepts"),
    )


def dominated(view: Presenter, row: DominantRow) -> Text:
    return say(
        "One extreme observation{named:, {row},|} supplies {part} of the variation in {key}"
        "{survives:, but the pattern holds without it, and then carries {share}|, and {key} "
        "does not hold without it}.",
        named=view.named_rows,
        row=row.label,
        part=share(row.contribution, 0),
        key=key_text(row.component),
        survives=row.survives,
        share=view.share(row.share_without),
    )


def _stray(view: Presenter, shown: range) -> Text | None:
    """On an outlier that is alone in lying far beyond a cutoff, if it is not yet mentioned."""
    if not view.fit.data:
        return None
    observations = view.observations
    row = int(np.argmax(observations.outlyingness))
    told = {dominant.label for dominant in _dominant(view, shown)}
    far = observations.outlyingness >= FAR_OUT
    if far.sum() != 1 or observations.labels[row] in told:
        return None
    return say(
        "One observation, {row}, lies far outside the rest, most of all in "
        "{variable}{see:outlier-table}.",
        row=observations.labels[row],
        variable=view.label(observations.sums.notables.farthest[row]),
    )


def curved(view: Presenter) -> Text | None:
    return say_if(
        view.fit.data and view.observations.curved,
        "The observations lie along a curve or in separate bands, which the first two components "
        "describe only roughly{see:score-map}.",
    )
