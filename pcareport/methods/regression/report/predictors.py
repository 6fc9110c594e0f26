"""The data and the components of the predictors, in brief. A PCA report of them says more."""

from dataclasses import replace

from pcareport.document.nodes import Section
from pcareport.document.text import Strong, Text, join, say
from pcareport.document.wording import brief_listing, if_any, in_units, plain
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.report.terms import shortened
from pcareport.reporting import cautions
from pcareport.reporting.blocks import bullets, paragraph, section_of
from pcareport.reporting.names import variable_label
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import appendix, data, meaning


def data_section(model: Regression) -> Section:
    moments, target = model.path.moments, model.design.target
    explained = say(
        "The target is {target}{has_unit:, in {unit}|}, with mean {mean} and standard deviation "
        "{sd}.",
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
    rest = say("Only the predictors shape the components, and this section describes them.")
    predictors = data.section(Presenter(model.pca))
    return replace(predictors, blocks=(paragraph(explained, controls, rest), *predictors.blocks))


def meaning_section(model: Regression) -> Section:
    view = Presenter(model.pca)

    def described(index: int) -> Text:
        heading = Strong(say("{title}.", title=view.short_title(index)))
        return join([heading, meaning.evidence(view, index), cautions.tentative_name(view, index)])

    opening = (
        "A component is a weighted sum of the predictors, chosen without a look at the target."
    )
    text = paragraph(say(opening), meaning.loadings_are(view), view.featured_note)
    blocks = *meaning.concept_blocks(view), bullets(map(described, view.featured))
    return section_of(
        "meaning", "What the components mean", text, *blocks, appendix.loadings_table(view)
    )
