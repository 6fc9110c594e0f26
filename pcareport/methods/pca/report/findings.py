"""The first page in words: the answer, how groups differ, and what was left out."""

import numpy as np

from pcareport.core.stability import doubt_about
from pcareport.document.numbers import fixed, share
from pcareport.document.text import Text, Value, join, say
from pcareport.document.wording import (
    brief_listing,
    if_any,
    level,
    listing,
    plural,
    say_if,
    spelled,
    with_value,
)
from pcareport.methods.pca.report.pattern import conclusion
from pcareport.reporting import cautions
from pcareport.reporting.first_page import losses
from pcareport.reporting.folded import folded, n_variables
from pcareport.reporting.names import group_label
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.steps import within

DOMINANT = 0.6  # of the variance, and three times the next component's share
POORLY_REPRESENTED = 0.5
MOST_POOR = 8  # naming a few of very many would single them out
MOST_SHOWN = 6
MOST_NAMED = 3  # in the lead
WEAK = 0.2  # of the variance
MANY_LOST = 0.25  # of the rows
SLIGHT = 0.02  # of a component's variance, between groups


def counts_dimensions(view: Presenter) -> bool:
    """The lead does, unless the user has said which components to take, or how to turn them."""
    fit = view.fit
    asked = not isinstance(fit.options.keep, float) or fit.rotation
    return fit.n_dimensions is not None and not asked and not cautions.no_structure(view)


def leads_with_dimensions(view: Presenter) -> bool:
    return counts_dimensions(view) and bool(view.fit.n_dimensions)


def shown(view: Presenter) -> range:
    """The components that stand out, those that the user named, and a level's contrasts."""
    fit = view.fit
    count, most = len(view.featured), MOST_SHOWN + 1
    if leads_with_dimensions(view):
        count = max(fit.n_dimensions or 0, min(fit.kept, 3) if view.namer.shape(0) else 0)
    elif not isinstance(fit.options.keep, float):
        most += 1
        count = fit.kept if fit.kept <= most else count
    count = max(count if count <= most else MOST_SHOWN, view.contrasts.stop, _last_named(view))
    return range(count + (count + 1 == quoted(view)))  # a single one is never left over


def _last_named(view: Presenter) -> int:
    return max(view.fit.given_names, default=0) + 1


def fewest_shown(view: Presenter) -> int:
    """The table always has the components that the user named, and those in the lead."""
    mentioned = [*_later(view), *_smaller(view)]
    return max(_last_named(view), max(mentioned, default=0) + 1)


def quoted(view: Presenter) -> int:
    """How many components the lead's share is that of."""
    return max(view.fit.n_dimensions or 0, 1) if counts_dimensions(view) else view.fit.kept


def introduced(view: Presenter) -> range:
    """The components that the lead names."""
    few = leads_with_dimensions(view) and quoted(view) <= MOST_NAMED
    return range(quoted(view) if few else 1)


def lead(view: Presenter) -> Text:
    if cautions.no_structure(view):
        return join([_nothing(view), within(view.fit.data)])
    sizes = view.fit.decomposition.values
    rivalled = len(sizes) > 1 and sizes[0] < 2 * sizes[1]
    first = conclusion(view), _provisional(view) if rivalled else None
    if counts_dimensions(view):
        parts = [_dimensions(view), *first, _next(view), _also_shown(view), _target(view)]
    else:
        parts = [_kept(view), *first, _next(view), _rotated(view)]
    return join([*parts, within(view.fit.data)])


def _provisional(view: Presenter) -> Text | None:
    if not (doubt := doubt_about(view.fit, 0)):
        return None
    if doubt.reason == "tied" and not view.fit.rotation:
        return say(
            "This pattern is provisional: the next is so close in size that the two could mix."
        )
    reason = cautions.why_tentative(view, doubt)
    return say("This pattern is provisional, because {reason}.", reason=reason)


def thinned(view: Presenter) -> Text | None:
    """A caution, where gaps cost so many rows that the rest may not stand for them."""
    data = view.fit.data
    lost = [note.facts for note in data.notes if note.code == "incomplete_rows"] if data else []
    part = max((facts["count"] / facts["rows"] for facts in lost), default=0)
    sentence = "{part} of the rows had too many gaps to be used, and they may differ from the rest."
    return say_if(part >= MANY_LOST, sentence, part=share(part, 0))


def _values(view: Presenter) -> dict[str, Value]:
    fit = view.fit
    return {
        "p": spelled(n_variables(view)),
        "total": view.kept_share,
        "first": view.name(0),
        "share": view.share(fit.components.shares[0]),
        "weighted": view.description.weighted,
    }


def _nothing(view: Presenter) -> Text:
    nothing = "These data do not show that the {p} variables have anything in common."
    dependence = view.fit.inference.dependence
    size = plural(
        view.fit.kept,
        "The largest component carries {total} of their variation, but it may be no more than "
        "chance{timed: and the passing of time|}.",
        "The {n} largest components carry {total} of their variation, but they may be no more "
        "than chance{timed: and the passing of time|}.",
        timed=bool(dependence.trending or (dependence.seasons and dependence.seasons.notable)),
        **_values(view),
    )
    return join([say(nothing, **_values(view)), size])


def _dimensions(view: Presenter) -> Text:
    count = view.fit.n_dimensions or 0
    if not count:
        return say(
            "{related:The {p} variables are only weakly related: no|Among the {p} variables, no} "
            "dimension stands out from chance. The largest component, “{first}”, carries {share} "
            "of their variation.",
            related=bool(view.fit.inference.wilks.rejected),
            **_values(view),
        )
    found = plural(
        count,
        "One dimension stands out in the {p} variables: “{first}”, which carries {share} of their "
        "variation.",
        "In the {p} variables, {n} dimensions stand out. Together they carry {together} of the "
        "variation.",
        together=view.share(view.fit.cumulative[count - 1]),
        **_values(view),
    )
    return join([found, _largest(view, view.fit.decomposition.shares[1]) if count > 1 else None])


def _largest(view: Presenter, second: float) -> Text:
    if view.fit.components.shares[0] >= max(DOMINANT, 3 * second):
        return say("One dominates: “{first}” carries {share} alone.", **_values(view))
    if view.fit.components.shares[0] < WEAK:
        return say("None dominates: the largest, “{first}”, carries {share}.", **_values(view))
    return say("The largest, “{first}”, carries {share}.", **_values(view))


def _later(view: Presenter) -> list[int]:
    """The other dimensions, if they are few; or the slope and curvature that follow a level."""
    shaped = [i for i in shown(view)[1:MOST_NAMED] if view.is_sequence and view.namer.shape(i)]
    return list(introduced(view)[1:]) if counts_dimensions(view) else shaped


def _next(view: Presenter) -> Text | None:
    if not (later := _later(view)):
        return None
    shares = view.fit.extended(later[-1] + 1).shares
    sentence = (
        "Next comes “{a}”, with {x}."
        if len(later) == 1
        else "Next come “{a}” ({x}) and “{b}” ({y})."
    )
    a, b = later[0], later[-1]
    sizes = {"x": view.share(shares[a]), "y": view.share(shares[b])}
    return say(sentence, a=view.name(a), b=view.name(b), **sizes)


def _smaller(view: Presenter) -> range:
    """Contrasts, and components that the user named, beyond those that stand out."""
    return shown(view)[quoted(view) :] if leads_with_dimensions(view) else range(0)


def _also_shown(view: Presenter) -> Text | None:
    names = [f"“{view.name(i)}”" for i in _smaller(view)]
    return if_any(
        len(names),
        "A smaller contrast, {names}, does not stand out from chance.",
        "The smaller contrasts {names} do not stand out from chance.",
        names=listing(names),
    )


def _target(view: Presenter) -> Text | None:
    """Nothing, where the shares just quoted have said it."""
    fit = view.fit
    needed, target = fit.retention.by_information(fit.target_share), level(fit.target_share)
    if needed in (1, quoted(view)):
        return None
    if fit.folding.split.any():
        low = "Categories make such shares low by construction: {target} takes {n} components."
        return say(low, n=spelled(needed), target=target)
    return say(
        "Reaching {target} of the variation {more:would take|takes} {n} components.",
        n=spelled(needed),
        more=needed > quoted(view),
        target=target,
    )


def _kept(view: Presenter) -> Text:
    fit = view.fit
    overall = plural(
        fit.kept,
        "One component, “{first}”, carries {total} of the {weighted:weighted |}variation in the "
        "{p} variables.",
        "The {p} variables are restated as {p} components; none is dropped."
        if fit.kept == len(view.labels) == n_variables(view)
        else "{factors:By Bai and Ng's criterion, the|The} {p} variables reduce to {n} components, "
        "which carry {total} of their "
        "{weighted:weighted |}variation.",
        factors=fit.options.keep == "bai-ng",
        **_values(view),
    )
    largest = _largest(view, fit.components.shares[1]) if fit.kept > 1 else None
    return join([overall, largest])


def _rotated(view: Presenter) -> Text | None:
    if view.fit.rotation != "promax":
        return None
    strongest = np.abs(np.triu(view.fit.components.intercorrelations, 1)).max()
    return say(
        "The components were rotated to simplify them, and overlap: they correlate by up to {r}.",
        r=fixed(strongest),
    )


def groups(view: Presenter) -> list[Text]:
    """On the component that parts them most, among those on the page."""
    data = view.fit.data
    if not (data and data.group and np.count_nonzero(view.observations.sums.group_rows) > 1):
        return []
    found, indices = view.observations, [i for i in shown(view) if i in view.fit.described]
    index = max(indices, key=found.between_groups)
    values: dict[str, Value] = {"column": data.group.column}
    if found.between_groups(index) < SLIGHT:
        return [say("The groups of {column} hardly differ on these components.", **values)]
    tested = view.compared.means
    if tested and tested[0].adjusted[indices].min() >= view.fit.options.alpha:
        unproven = "The groups of {column} are not shown to differ here by more than chance."
        return [say(unproven, **values)]
    means = found.group_means(index) / np.sqrt(view.fit.components.variances[index])
    high, low = (
        with_value(group_label(data.group.column, data.group.levels[g]), fixed(means[g]))
        for g in (np.nanargmax(means), np.nanargmin(means))
    )
    sentence = (
        "The groups of {column} account for {part} of the variation in “{name}”{several:, more "
        "than in any other component|}. In standard deviations, the mean is highest for {high} "
        "and lowest for {low}{see:group-means}."
    )
    values["part"] = share(found.between_groups(index), 0)
    name, several = view.name(index), len(indices) > 1
    return [say(sentence, name=name, several=several, high=high, low=low, **values)]


def left_out(view: Presenter) -> list[Text]:
    fit = view.fit
    items = losses(fit.data) if fit.data else []
    if fit.kept == fit.rank or counts_dimensions(view) or cautions.no_structure(view):
        return items
    dropped = say(
        "The other {share} of the variation is not described here.",
        share=view.share(1 - fit.cumulative[fit.kept - 1]),
    )
    communalities, labels = folded(view).fit.components.communalities, folded(view).labels
    poor = [labels[j] for j in np.argsort(communalities)]
    poor = poor[: (communalities < POORLY_REPRESENTED).sum()]
    missed = say(
        "The components capture less than {limit} of the variation in {variables}{see:loadings}.",
        limit=share(POORLY_REPRESENTED, 0),
        variables=brief_listing(poor, 70),
    )
    return [*items, join([dropped, missed if 0 < len(poor) <= MOST_POOR else None])]
