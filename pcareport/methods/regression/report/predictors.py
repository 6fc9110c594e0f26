"""The data and the components of the predictors, in brief. A PCA report of them says more."""

from dataclasses import replace

from pcareport.core.fit import PCAFit
from pcareport.document.nodes import Section, Table
from pcareport.document.text import Strong, Text, join, say
from pcareport.document.wording import (
    brief_listing,
    capped,
    if_any,
    if_cut,
    in_units,
    listing,
    plain,
    say_if,
)
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report.terms import percent, shortened
from pcareport.reporting import cautions
from pcareport.reporting.blocks import Cells, bullets, by_column, paragraph, section_of
from pcareport.reporting.names import variable_label
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import appendix, data, meaning

MOST_EIGENVALUES = 10


def data_section(model: Regression) -> Section:
    moments, target = model.path.moments, model.design.target
    explained = say(
        "The target is {target}{has_unit:, in {unit}|}, with mean {mean} and standard deviation "
        "{sd}{within: within the fixed effects|}.",
        within=bool(model.effects),
        target=variable_label(target),
        has_unit=bool(target.unit),
        unit=target.unit or "",
        mean=in_units(moments.mean[-1], moments.sd[-1]),
        sd=in_units(moments.sd[-1], moments.sd[-1]),
    )
    described = [
        plain("{label} ({n} levels)", label=label, n=len(control.levels))
        if control.levels
        else label
        for control in model.design.controls
        for label in [shortened(variable_label(control.variable))]
    ]
    controls = if_any(
        len(described),
        "The control, {controls}, enters the regression without being reduced.",
        "The controls, {controls}, enter the regression without being reduced.",
        controls=brief_listing(described, 300),
    )
    effects = say_if(
        model.effects,
        "Each value of {columns} has a fixed effect. The figures below are of what these leave.",
        columns=listing(
            [
                plain(
                    "{label} ({n} levels)",
                    label=shortened(each.variable.label),
                    n=len(each.levels or ()),
                )
                for each in model.design.effects
            ]
        ),
    )
    rest = say("Only the predictors shape the components, and this section describes them.")
    predictors = data.section(Presenter(model.pca))
    return replace(
        predictors, blocks=(paragraph(explained, controls, effects, rest), *predictors.blocks)
    )


def components_section(fit: PCAFit) -> Section:
    view = Presenter(fit)

    def described(index: int) -> Text:
        heading = Strong(say("{title}.", title=view.title(index)))
        return join([heading, meaning.evidence(view, index), cautions.tentative_name(view, index)])

    opening = (
        "A component is a weighted sum of the predictors, chosen without a look at the target."
    )
    text = paragraph(say(opening), meaning.loadings_are(view), view.featured_note)
    blocks = *meaning.concept_blocks(view), bullets(map(described, view.featured))
    return section_of(
        "meaning", "What the components mean", text, *blocks, appendix.loadings_table(view)
    )


def eigenvalue_table(fit: PCAFit) -> Table:
    view, found = Presenter(fit), fit.decomposition
    shown = range(capped(fit.rank, MOST_EIGENVALUES))
    cells: Cells = {
        "Component": [
            view.axis_title(i) if i in fit.described else view.axis_key(i) for i in shown
        ],
        "Eigenvalue": [view.eigenvalue(found.values[i]) for i in shown],
        "Share": [percent(found.shares[i]) for i in shown],
        "Cumulative": [percent(found.cumulative[i]) for i in shown],
    }
    cut = if_cut(len(shown), fit.rank, "Shown are the first {n} of the {total}.")
    return by_column("eigenvalues", "Eigenvalues", cells, cut)
