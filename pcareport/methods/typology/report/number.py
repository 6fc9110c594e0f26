"""How many classes, and whether gaps part them."""

from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import count, fixed, share
from pcareport.document.text import Text, say
from pcareport.document.wording import about_bold, capped, headed, if_cut, say_if, spelled
from pcareport.methods.typology.fit import separation, stability
from pcareport.methods.typology.fit.typology import CONVENIENT
from pcareport.methods.typology.report import figures
from pcareport.methods.typology.report.view import ClassView
from pcareport.reporting.blocks import Row, bold_if, columns, paragraph, section_of, table_of

MOST_BORDERS = 15


def section(view: ClassView) -> Section:
    tree = say(
        "Ward's method merges the observations step by step, always losing as little of their "
        "variation as it can{see:tree}."
    )
    gaps = say(
        "Any cloud can be cut up, and more classes always explain more. Classes are natural only "
        "if the observations thin out between them{see:borders}."
    )
    return section_of(
        "number",
        "How many classes there are",
        paragraph(tree, gaps, _choice(view)),
        figures.tree(view),
        cuts_table(view),
        _borders_table(view),
    )


def _choice(view: ClassView) -> Text:
    typology = view.typology
    if typology.options.classes:
        sentence = "The analyst asked for {k} classes{see:cuts}."
    elif typology.n_natural > 1:
        sentence = "It takes {k} classes to follow all the gaps{see:cuts}."
    else:
        sentence = (
            "No cut shows a gap{see:cuts}. Of the cuts into {least} to {most} classes, that into "
            "{k} gains most on the one before it."
        )
    most = min(CONVENIENT[-1], max(typology.search.cuts))
    if not typology.options.classes and most <= CONVENIENT[0] and typology.n_natural == 1:
        sentence = "No cut shows a gap, and so few observations allow only {k} classes{see:cuts}."
    return say(sentence, k=spelled(len(typology)), least=spelled(CONVENIENT[0]), most=spelled(most))


def cuts_table(view: ClassView) -> Table:
    typology = view.typology
    cuts = dict(sorted(typology.cuts.items()))
    measures = {
        "Variation explained": [share(cut.explained, 0) for cut in cuts.values()],
        "Groups parted by gaps": [count(len(cut.separation.islands) or 1) for cut in cuts.values()],
    }
    rows: list[Row] = [
        [say(name), *(bold_if(k == len(typology), each) for k, each in zip(cuts, row, strict=True))]
        for name, row in measures.items()
    ]
    return table_of(
        "cuts",
        "Other numbers of classes",
        columns("Classes", *map(str, cuts)),
        rows,
        say("The variation is that of the kept components. One group is a single cloud."),
        about_bold("This report's cut is in bold."),
    )


def _borders_table(view: ClassView) -> Table | None:
    typology = view.typology
    borders = sorted(typology.cut.separation.borders, key=lambda border: -border.evidence)
    if not borders or typology.search.trending:
        return None
    shown = sorted(borders[: capped(len(borders), MOST_BORDERS)])
    rows: list[Row] = [
        [view.title(a), view.title(b), fixed(evidence, 1), say("Yes" if is_gap else "No")]
        for a, b, evidence, is_gap in shown
    ]
    rule = say(
        "The evidence is zero where the observations do not thin out. A gap takes {one}, or {all} "
        "if every border reaches that.",
        one=fixed(separation.EVIDENCE_OF_ONE, 1),
        all=fixed(separation.evidence_of_all(len(typology)), 1),
    )
    cut = if_cut(len(shown), len(borders), "Shown are the {n} clearest of {total} borders.")
    headers = columns("Class", "Neighbour", "Evidence", "Gap")
    return table_of("borders", "The borders between the classes", headers, rows, rule, cut)


def methods(view: ClassView) -> list[Text]:
    typology, data = view.typology, view.typology.data
    sizes = len(typology.search.tree.rows), len(typology.sample)
    classes = headed(
        "Classes.",
        say(
            "Ward's tree is grown on the kept components, each with its own variance. Its cut "
            "starts k-means, and each observation belongs to the nearest center. Classes are "
            "numbered along the first component."
        ),
        say_if(data.weighting, "In the tree, observations are repeated to match their weights."),
        say_if(sizes[0] < data.n_rows, "The tree rests on a random {n} of them.", n=sizes[0]),
        say_if(sizes[1] < data.n_rows, "The centers rest on a random {n}.", n=sizes[1]),
    )
    gaps = say(
        "Observations are counted along the line between two neighbouring centers. The evidence "
        "is the root of the likelihood ratio statistic for a stretch between them being thinner "
        "than both ends, by at least a third. Counts are discounted for weights and for dependent "
        "rows, and answers on a scale of few steps are spread over their step. The thresholds "
        "rest on simulation, not on a citation."
    )
    overlap = say(
        "It is a class's mean Jaccard overlap with the class most like it in {n} seeded bootstrap "
        "resamples of {units:clusters=whole entities|time=stretches of time|rows=observations}, "
        "on the same components. From {stable} a class counts as stable, and below {gone} as "
        "dissolved.",
        n=stability.RESAMPLES,
        units="clusters" if data.cluster else "time" if data.time else "rows",
        stable=fixed(stability.STABLE),
        gone=fixed(stability.DISSOLVED),
    )
    return [classes, headed("Gaps.", gaps), headed("Stability.", overlap)]
