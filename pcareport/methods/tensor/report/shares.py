"""The sections on each component's share of the panel, and on why there are no tests."""

from pcareport.document.nodes import Section, Table
from pcareport.document.numbers import share
from pcareport.document.text import Text, join, say
from pcareport.document.wording import level, plural
from pcareport.methods.tensor.report.modes import TensorView, members
from pcareport.reporting.blocks import Row, columns, paragraph, section_of, table_of
from pcareport.reporting.first_page import other_components
from pcareport.reporting.names import key_text

MOST_SHARES = 10


def section(view: TensorView) -> Section:
    fit, keep = view.fit, view.fit.options.keep
    method = say(
        "The first component is the best single product of entity, indicator and period patterns "
        "that was found. Each later one is fitted to what the earlier ones leave, and its share is "
        "what it adds to them{see:shares}."
    )
    if keep >= 1:
        one, many = "The analyst asked for one component.", "The analyst asked for {n} components."
    elif fit.falls_short:
        one = many = "The search stopped after {n} components, short of {target}."
    else:
        one = "One component is enough to reach {target}."
        many = "Reaching {target} takes {n} components."
    text = paragraph(method, plural(fit.kept, one, many, target=level(keep)))
    worst = join(_worst(view, mode) for mode in range(3)) if fit.cumulative[-1] < 1 - 1e-9 else None
    return section_of("fit", "How well the components fit", text, shares_table(view), worst)


def shares_table(view: TensorView) -> Table:
    def row(i: int) -> Row:
        title = view.title(i) if i in view.fit.described else key_text(i)
        return [title, view.share(view.fit.shares[i]), view.share(view.fit.cumulative[i])]

    kept = view.fit.kept
    cells = list(map(row, range(kept if kept <= MOST_SHARES + 1 else MOST_SHARES)))
    cells += other_components(view, view.fit.shares, len(cells), view.kept_share)
    cells.append([say("Residual"), view.share(1 - view.fit.cumulative[-1]), None])
    caption = say(
        "Shares of the {center:period=differences between "
        "entities|overall=variation|entity=changes within entities|none=sum of squares}",
        center=view.fit.options.center,
    )
    headers = columns("Component", "Share", "Cumulative")
    return table_of("shares", caption, headers, cells, footer=1)


def _worst(view: TensorView, mode: int) -> Text | None:
    labels, left = members(view, mode), view.fit.misfits[mode][1]
    sentences = (
        "The entity with the largest part of the residual is {label}, with {part}.",
        "Among the indicators it is {label}, with {part}.",
        "Among the periods it is {label}, with {part}.",
    )
    if len(labels) == 1:
        return None
    parts = (left / left.sum()).round(9)
    part = share(parts.max(), 1 if parts.max() >= 0.001 else 3)
    return say(sentences[mode], label=labels[int(parts.argmax())], part=part)


def no_tests(view: TensorView) -> Section:
    text = say(
        "The Wilks, diagonality and multiplicity tests, and the intervals for eigenvalues, concern "
        "one covariance matrix of independent rows. A tensor's components are not the eigenvectors "
        "of such a matrix, so none of these applies, and none is reported. To test whether the "
        "indicators are related, run an ordinary analysis of the same table, which treats each "
        "entity as a cluster."
    )
    return section_of("tests", "Why there are no tests", paragraph(text))
