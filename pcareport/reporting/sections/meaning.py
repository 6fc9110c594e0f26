"""What the components mean: each one's name, the evidence for it, and the analyst's concepts."""

from dataclasses import replace

import numpy as np

from pcareport.core.concepts import GOOD_MATCH, Match
from pcareport.core.naming import key
from pcareport.document.charts import Axis, Bars, Chart
from pcareport.document.nodes import Figure, Node, Section, Table
from pcareport.document.numbers import fixed, share
from pcareport.document.text import See, Text, as_text, join, say
from pcareport.document.wording import confidence, fitting, listing, plain, plural, say_if
from pcareport.reporting import categories, cautions, curves, maps, themes
from pcareport.reporting.blocks import Cells, by_column, figure_of, paragraph, section_of
from pcareport.reporting.folded import folded, unsigned
from pcareport.reporting.names import direction, extremes, key_text, loading_bars, sides
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import supplementary
from pcareport.reporting.standouts import Standouts


def section(view: Presenter, with_circle: bool = True) -> Section:
    return section_of(
        "meaning",
        "What the components mean",
        paragraph(_introduction(view), _rotation(view), view.featured_note),
        *concept_blocks(view),
        *_overview(view),
        *(_component(view, index) for index in view.featured),
        *(_contrast(view, index) for index in view.contrasts),
        supplementary.variables(view),
        _variable_map(view) if view.plane and with_circle else None,
    )


def _overview(view: Presenter) -> list[Node | Text | None]:
    """The components side by side, by theme and by level."""
    by_theme = themes.table(view)
    told = say("The variables fall into themes, which the components carry in part{see:themes}.")
    return [told if by_theme else None, by_theme, categories.table(view)]


def _contrast(view: Presenter, index: int) -> Section:
    """A component that is not kept, but says what the first leaves."""
    shares = view.fit.decomposition.shares
    size = say(
        "This component is not kept. It carries {share} of the variation, which is {part} of what "
        "the first leaves{see}.",
        share=view.share(shares[index]),
        part=share(shares[index] / shares[1:].sum(), 0),
        see=See(id := f"loadings-{key(index).lower()}"),
    )
    caption = say("Loadings of {name}", name=view.mention(index))
    figure = figure_of(id, caption, view.meaning(index), [_loadings_chart(folded(view), index)])
    text = paragraph(view.meaning(index), size)
    return section_of(key(index).lower(), view.title(index), text, figure)


def _variable_map(view: Presenter) -> Section:
    reading = say(
        "Each arrow's coordinates are the variable's correlations with the two "
        "components{see:circle}."
    )
    lengths = say_if(
        view.fit.rotation != "promax",
        "An arrow near the circle is well represented by them; such arrows point the same way when "
        "their variables rise together.",
    )
    circle = maps.correlation_circle(view)
    blocks = paragraph(reading, lengths) if circle else None, circle, maps.level_map(view)
    return section_of("variable-map", "The variables together", *blocks)


def loadings_are(view: Presenter) -> Text:
    if view.fit.rotation == "promax":
        return say("A loading is a component's weight in explaining a variable, the others fixed.")
    if view.fit.estimate.normalized:
        meaning = say("A loading is the correlation between a variable and a component.")
        return join([meaning, unsigned(view)])
    return say(
        "A loading is the change in a variable, in the units analysed, that goes with a rise of "
        "one standard deviation in a component."
    )


def _introduction(view: Presenter) -> Text:
    leading = say(
        "A component's leading variables are the fewest that carry 75% of its squared loadings, "
        "and any that load nearly as much."
    )
    scores = say("Scores are quoted in standard deviations from the mean.")
    return join([loadings_are(view), leading, scores if view.named_rows else None])


def _rotation(view: Presenter) -> Text | None:
    fit = view.fit
    if fit.rotation is None:
        return None
    if fit.rotation == "varimax":
        return say(
            "The components are rotated by varimax and renumbered by variance. They stay "
            "uncorrelated, and together they carry what they did before."
        )
    between = np.triu(fit.components.intercorrelations, 1)
    first, second = np.unravel_index(np.argmax(np.abs(between)), between.shape)
    return say(
        "The components are rotated by promax and renumbered by variance. They may be correlated: "
        "the strongest correlation is {r}, between {first} and {second}.",
        r=fixed(between[first, second]),
        first=key_text(int(first)),
        second=key_text(max(int(second), 1)),
    )


def _component(view: Presenter, index: int) -> Section:
    found = Standouts(view, index)
    text = paragraph(
        evidence(view, index),
        extremes(found.highest(3), found.highest(3, -1), averaged=found.averaged)
        if view.named_rows
        else None,
        *(cautions.dominated(view, each) for each in view.dominant_rows if each.component == index),
        cautions.tentative_name(view, index),
    )
    return section_of(key(index).lower(), view.title(index), text, _figure(view, index))


def evidence(view: Presenter, index: int) -> Text:
    whole, view = view, folded(view)
    components, split = view.fit.components, view.fit.folding.split
    loadings = components.loadings[:, index]
    up, down = sides(loadings)
    signed = [j for j in up if not split[j]], down
    moves = direction(loadings, view.labels, lambda j: view.loading(j, index), signed)
    spans = categories.spans(whole, index, [j for j in up if split[j]])
    carried = plural(
        len(up) + len(down),
        "That variable holds {part} of its squared loadings.",
        "These {n} variables hold {part} of its squared loadings.",
        part=share(components.contributions[up + down, index].sum(), 0),
    )
    size = say(
        "This component carries {share} of the variation{see}.",
        share=view.share(components.shares[index]),
        see=See(f"loadings-{key(index).lower()}"),
    )
    plainly = whole.namer.shape(index) or whole.namer.name(index).source == "themes"
    return join([view.meaning(index) if plainly else None, size, moves, spans, carried])


def _loadings_chart(view: Presenter, index: int) -> Chart:
    loadings = view.namer.loadings(index)
    bounded = view.fit.estimate.normalized and view.fit.rotation != "promax"
    axis = Axis(limits=(-1.0, 1.0) if bounded else None)
    limits = view.loading_limits(index)
    if not view.is_sequence:
        return loading_bars(loadings, view.labels, axis, limits)
    lines, order = curves.chart(view, [("", loadings)], axis, plain("Loadings")), view.namer.order
    if not limits:
        return lines
    line = replace(lines.series[0], lower=limits.lower[order], upper=limits.upper[order])
    return replace(lines, series=(line,))


def _scores_chart(view: Presenter, index: int) -> Bars:
    found = Standouts(view, index)
    each_side = 4 if np.mean([len(label) for label in view.observations.labels]) < 30 else 3
    shown = [*found.highest(each_side), *found.highest(each_side, -1)[::-1]]
    return Bars(
        tuple(each.label for each in shown),
        np.array([each.score for each in shown]),
        Axis(plain("Standard deviations")),
        title=plain("Highest and lowest {means:means over time|scores}", means=found.averaged),
    )


def _figure(view: Presenter, index: int) -> Figure:
    loadings, name = _loadings_chart(folded(view), index), view.mention(index)
    levels = categories.chart(view, index)
    beside = levels or (_scores_chart(view, index) if view.named_rows else None)
    panels = (loadings, beside) if beside else (loadings,)
    caption = "Loadings and extreme scores of {name}" if beside else "Loadings of {name}"
    caption = "Loadings and levels of {name}" if levels else caption
    alt = join([say("Chart of the loadings of {name}.", name=name), evidence(view, index)])
    mixed = isinstance(loadings, Bars) and not np.all(loadings.emphasis)
    note = say_if(mixed, "The leading variables are in colour.")
    whiskers = say_if(
        view.loading_limits(index),
        "Each loading is drawn with its {level} interval.",
        level=confidence(view.fit.options.alpha),
    )
    id, notes = f"loadings-{key(index).lower()}", (note, whiskers, unsigned(view))
    return figure_of(id, say(caption, name=name), alt, panels, *notes)


def concept_blocks(view: Presenter) -> list[Node]:
    fit = view.fit
    if not fit.matches:
        return []
    method = say(
        "The analyst defined concepts by their variables{see:concepts}. A concept names a "
        "component when every sign agrees and their match reaches {limit}. The match is the "
        "congruence of their patterns, or the component's correlation with the concept's "
        "variables taken together, whichever is larger. More of the concept is a higher score.",
        limit=fixed(GOOD_MATCH),
    )
    blended = fit.kept > 1 and not fit.rotation
    hint = say("If a concept is spread over several components, a rotation may separate it.")
    weak = any(match.mismatch in ("weak", "shared") for match in fit.matches)
    return [paragraph(method, hint if weak and blended else None), concept_table(view)]


def concept_table(view: Presenter) -> Table:
    matches = view.fit.matches
    cells: Cells = {
        "Concept": [as_text(match.name) for match in matches],
        "Defined by": [_definition(view, match) for match in matches],
        "Closest": [key_text(match.component) for match in matches],
        "Match": [fixed(max(match.congruence, match.correlation)) for match in matches],
        "Result": [_result(view, match) for match in matches],
    }
    return by_column("concepts", "Concepts and their components", cells)


def _definition(view: Presenter, match: Match) -> Text:
    members = np.flatnonzero(match.pattern)
    terms = [
        say("high {x}" if match.pattern[j] > 0 else "low {x}", x=view.labels[j]) for j in members
    ]
    return listing(terms, fitting([view.labels[j] for j in members], 150))


def _result(view: Presenter, match: Match) -> Text:
    if match.mismatch == "weak":
        return say("Poor match")
    if match.mismatch == "signs":
        return say("Wrong sign on {variables}", variables=view.labelled([*match.against], 3))
    if match.mismatch == "shared":
        return say("Blended with another concept")
    if match.mismatch == "taken":
        rival = view.fit.matched[match.component].name
        return say("“{rival}” matches it better", rival=rival)
    return say("Good match")
