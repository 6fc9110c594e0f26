"""The first page in words: the answer, how groups differ, and what was left out."""

from dataclasses import replace

import numpy as np

from pcareport.core.stability import doubt_about
from pcareport.data.model import Note
from pcareport.document.numbers import fixed, share
from pcareport.document.text import Text, Value, join, say
from pcareport.document.wording import brief_listing, say_if, spelled
from pcareport.methods.pca.report import pattern
from pcareport.reporting import cautions
from pcareport.reporting.first_page import losses
from pcareport.reporting.folded import folded, n_variables
from pcareport.reporting.names import group_label
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.steps import within

POORLY_REPRESENTED = 0.5
MOST_POOR = 8  # naming a few of very many would single them out
FEWEST_SHOWN, MOST_SHOWN = 3, 6  # of many components
WEAK, EVEN = 0.2, 1.35  # a first share below this, or below so many times an even one
MANY_LOST = 0.25  # of the rows
SLIGHT = 0.02  # of a component's variance, between groups


def chosen(view: Presenter) -> bool:
    """Whether the user has said which components to take, or how to turn them."""
    return not isinstance(view.fit.options.keep, float) or bool(view.fit.rotation)


def counts(view: Presenter) -> bool:
    """Whether the page is about the components that stand out from chance."""
    return view.fit.n_dimensions is not None and not chosen(view)


def quoted(view: Presenter) -> int:
    """How many components the page is about."""
    return max(view.fit.n_dimensions or 0, 1) if counts(view) else view.fit.kept


def shown(view: Presenter) -> range:
    """Those that it names, the user's among them. Of many, it spares the reader the small ones
    that are tentative."""
    fit, count = view.fit, quoted(view)
    most = MOST_SHOWN + 1
    if isinstance(fit.options.keep, float):
        tentative = (i for i in range(FEWEST_SHOWN, min(count, MOST_SHOWN)) if doubt_about(fit, i))
        most = next(tentative, MOST_SHOWN)
    return range(max(count if count <= most + 1 else most, max(fit.given_names, default=0) + 1))


def is_empty(view: Presenter) -> bool:
    """Whether nothing stands out from chance."""
    return cautions.no_structure(view) or (counts(view) and not view.fit.n_dimensions)


def lead(view: Presenter) -> Text:
    fit = view.fit
    if is_empty(view):
        return join([_nothing(view), within(fit.data)])
    limit = max(WEAK, min(EVEN / fit.rank, 2 * WEAK))
    weak = bool(fit.components.shares[0] < limit) and not fit.folding.split.any()
    opening = say_if(weak, "No one pattern sums up these data.")
    return join(
        [
            opening,
            pattern.conclusion(view, weak),
            _size(view),
            _others(view),
            _rotated(view),
            within(fit.data),
        ]
    )


def _values(view: Presenter) -> dict[str, Value]:
    source = view.namer.name(0).source
    stems = source == "themes" and view.namer.has_stems
    return {
        "p": spelled(n_variables(view)),
        "name": view.name(0),
        "named": source not in ("variables", "words", "common") and not stems,
        "share": view.share(view.fit.components.shares[0]),
        "total": view.share(view.fit.cumulative[quoted(view) - 1]),
        "weighted": view.description.weighted,
        "changes": pattern.of_changes(view),
    }


def _nothing(view: Presenter) -> Text:
    dependence = view.fit.inference.dependence
    return say(
        "No pattern in the {p} variables can be confirmed from these data. The strongest, the "
        "component “{name}”, carries {share} of the variation{changes: in their changes|}. It may "
        "be real, but chance{timed: and the passing of time|} could also produce as much.",
        timed=bool(dependence.trending or (dependence.seasons and dependence.seasons.notable)),
        **_values(view),
    )


def _size(view: Presenter) -> Text:
    return say(
        "This pattern, the largest component{named: (“{name}”)|}, carries {share} of the "
        "{weighted:weighted |}variation in {changes:the changes of |}the {p} variables.",
        **_values(view),
    )


def _others(view: Presenter) -> Text | None:
    count = quoted(view)
    if count in (1, view.fit.rank) or not (counts(view) or chosen(view)):
        return say_if(
            counts(view) and count == 1, "It is the only component that stands out from chance."
        )
    return say(
        "{why:chance=In all, {n} components stand out from chance, and together they|rule=Bai and "
        "Ng's criterion finds {n} components, which together|kept=The first {n} components "
        "together} carry {total}.",
        why="chance" if counts(view) else "rule" if view.fit.options.keep == "bai-ng" else "kept",
        n=spelled(count),
        **_values(view),
    )


def _heavy_loss(view: Presenter) -> Note | None:
    notes = view.fit.data.notes if view.fit.data else ()
    lost = (note for note in notes if note.code == "incomplete_rows")
    return next((n for n in lost if n.facts["count"] >= MANY_LOST * n.facts["rows"]), None)


def thinned(view: Presenter) -> Text | None:
    """A caution, where gaps cost so many rows that the rest may not stand for them."""
    if not (note := _heavy_loss(view)):
        return None
    return say(
        "Missing values leave only {n} of the {rows} rows to analyse, and these may differ from "
        "the rest.",
        n=view.fit.require_rows("notes").n_rows,
        rows=note.facts["rows"],
    )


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
    means, column, levels = found.group_means(index), data.group.column, data.group.levels
    high, low = (group_label(column, levels[g]) for g in (np.nanargmax(means), np.nanargmin(means)))
    sentence = (
        "On “{name}”, the mean score is highest for {high} and lowest for {low}, and {column} "
        "accounts for {part} of its variation{see:group-means}."
    )
    part = share(found.between_groups(index), 0)
    return [say(sentence, name=view.name(index), part=part, high=high, low=low, **values)]


def left_out(view: Presenter) -> list[Text | None]:
    data, heavy = view.fit.data, _heavy_loss(view)
    rest = data and replace(data, notes=tuple(note for note in data.notes if note is not heavy))
    return [*(losses(rest) if rest else ()), _missed(view)]


def _missed(view: Presenter) -> Text | None:
    """The few variables that the kept components hardly describe, if the page is about those."""
    described = chosen(view) or (not counts(view) and len(shown(view)) == view.fit.kept)
    communalities, labels = folded(view).fit.components.communalities, folded(view).labels
    poor = [labels[j] for j in np.argsort(communalities) if communalities[j] < POORLY_REPRESENTED]
    return say_if(
        0 < len(poor) <= MOST_POOR and described and not is_empty(view),
        "The components carry less than {limit} of the variation in {variables}{see:loadings}.",
        limit=share(POORLY_REPRESENTED, 0),
        variables=brief_listing(poor, 70),
    )
