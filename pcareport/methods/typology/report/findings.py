"""The first page: what kinds there are, and whether to believe in them."""

import numpy as np

from pcareport.arrays import largest
from pcareport.document.nodes import Node, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import SMALL_SAMPLE, if_cut, listing, say_if, spelled
from pcareport.methods.typology.fit.stability import DISSOLVED, STABLE
from pcareport.methods.typology.report import figures, moves
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting.blocks import Cells, by_column
from pcareport.reporting.evidence import FEW_OBSERVATIONS
from pcareport.reporting.first_page import first_few, losses
from pcareport.reporting.subject import rows_are

FEW_TO_JUDGE = 100  # independent rows; below this only wide gaps can be seen


def lead(view: ClassView) -> Text:
    typology = view.typology
    first = int(typology.profiles.shares.argmax())
    size = say(
        "The largest is {name}, with {share} of the {weighted:weight|{rows}}.",
        rows=rows_are(typology.data, False),
        name=view.mention(first),
        share=share(typology.profiles.shares[first], 0),
        weighted=bool(typology.data.weighting and typology.data.weighting.kind == "sampling"),
    )
    alone = (
        typology.profiles.shares.round(9) == typology.profiles.shares.max().round(9)
    ).sum() == 1
    return join([verdict(view), size if alone else None, moves.finding(view)])


def verdict(view: ClassView) -> Text:
    typology, islands = view.typology, view.typology.cut.separation.islands
    if typology.natural:
        sentence = (
            "The {rows} fall into {n} natural classes, with gaps between them{tiny:, and "
            "{outliers:one outlier|# outliers}|}."
        )
    elif typology.search.trending:
        sentence = (
            "These series trend, so they show no natural classes. The {k} classes here are "
            "stretches of their path, and the split is a convenience."
        )
    elif len(islands) > 1:
        sentence = (
            "Gaps part the {rows} into {n} natural groups, which are split here into {k} "
            "classes. There is no gap among {joined}, so that split is a convenience."
        )
    elif typology.n_natural > 1:
        sentence = (
            "Gaps part the {rows} into {n} natural groups, but the {k} classes asked "
            "for do not follow them, so this split is a convenience."
        )
    else:
        sentence = (
            "These data show no natural classes: the {rows} form one cloud{tiny: with "
            "{outliers:one outlier|# outliers}|}, and any split is a convenience. This one has {k} "
            "classes."
        )
    joined = listing([view.numbered(each) for each in islands if len(each) > 1], word="or among")
    return say(
        sentence,
        rows=rows_are(typology.data, False),
        n=spelled(len(islands) if len(islands) > 1 else typology.n_natural),
        k=spelled(len(typology)),
        tiny=bool(typology.tiny),
        outliers=sum(len(typology.typical(c)) for c in typology.tiny),
        joined=joined,
    )


def classes_table(view: ClassView, most: int | None = None) -> Table:
    typology, time = view.typology, view.typology.data.time
    shown = sorted(largest(typology.profiles.shares, most or len(typology)).tolist())
    cells: Cells = {
        "Class": map(view.title, shown),
        "Observations" if time else "Members": map(count, typology.profiles.rows[shown]),
        "Share": (share(each, 0) for each in typology.profiles.shares[shown]),
        **(moves.latest_sizes(view, time, shown) if time and typology.data.cluster else {}),
        "Stability": [None if c in typology.tiny else fixed(typology.stability[c]) for c in shown],
        "Typical members": [first_few(view.typical(c)[:3], 50) for c in shown]
        if view.has_labels
        else None,
    }
    notes = [
        say(
            "Stability runs from 0 to 1: how well a class comes back when the sample is drawn "
            "again."
        ),
        say_if(typology.data.weighting, "Shares are weighted."),
        if_cut(len(shown), len(typology), "Shown are the {n} largest of {total} classes."),
    ]
    return by_column("classes", "The classes", cells, *notes)


def exhibits(view: ClassView) -> list[list[Node]]:
    figure = figures.profile_bars(view, 6) if view.anonymous else figures.class_map(view)
    drafts: list[list[Node]] = [[classes_table(view, most), figure] for most in (None, 6, 3)]
    return [*drafts, [figure]]


def on_trust(view: ClassView) -> list[Text | None]:
    typology = view.typology
    explained = say(
        "The classes account for {share} of the variation in the variables; the rest lies "
        "within them{see:profiles}.",
        share=share(typology.explained, 0),
    )
    clustered = typology.data.cluster is not None
    units = len(np.unique(typology.sample.units)) if clustered else typology.pca.moments.n
    weak = say_if(
        units < FEW_TO_JUDGE and not typology.natural and not typology.search.trending,
        "With {n} {clustered:{panel:{units}|clusters}|{units}}, only wide gaps between classes can "
        "be seen{see:borders}.",
        units=view.units,
        panel=bool(typology.data.time),
        n=round(units),
        clustered=clustered,
    )
    small = SMALL_SAMPLE if typology.pca.moments.n < FEW_OBSERVATIONS else None
    size = join([weak, small]) or None
    tiny = say_if(
        typology.tiny,
        "{many:Classes|Class}\u00a0{each} {many:have|has} too few members to count as "
        "{many:kinds|a kind}.",
        many=len(typology.tiny) > 1,
        each=listing([c + 1 for c in typology.tiny], 20),
    )
    return [_stability(view), tiny, explained, size, *view.pca.description.estimated]


def _stability(view: ClassView) -> Text | None:
    typology = view.typology
    judged = [c for c in view if c not in typology.tiny]
    weak = [c for c in judged if typology.stability[c].round(2) < STABLE]
    if not weak:
        return say_if(
            judged,
            "{tiny:Outliers apart, every|Every} class comes back much the same when the sample is "
            "drawn again{cloud:, as the parts of one long cloud can|}.",
            tiny=bool(typology.tiny),
            cloud=not typology.natural,
        )
    gone = [c for c in weak if typology.stability[c].round(2) < DISSOLVED]
    loose = [c for c in weak if c not in gone]
    lost = say_if(gone, "Another sample might not give {each} again.", each=view.numbered(gone))
    shifting = "The borders of {each} would shift in another sample, perhaps a long way."
    return join([lost, say_if(loose, shifting, each=view.numbered(loose))])


def left_out(view: ClassView) -> list[Text | None]:
    fit = view.pca.fit
    dropped = say_if(
        fit.kept < fit.rank,
        "The classes rest on {n:one component, which carries|# components, which carry} {share} of "
        "the variation.",
        n=int(fit.kept),
        share=view.pca.kept_share,
    )
    return [*losses(view.typology.data), dropped]
