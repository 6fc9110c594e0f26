"""The data: the target and the controls, and then the predictors as any report describes them."""

from dataclasses import replace

from pcareport.document.nodes import Section
from pcareport.document.text import Text, say
from pcareport.methods.regression.report.account import Account, shortened
from pcareport.reporting import names
from pcareport.reporting.sections import data
from pcareport.reporting.wording import fitting, in_units, listing, paragraph, plural


def section(account: Account) -> Section:
    predictors = data.section(account.subject)
    rest = say("Only the predictors shape the components, and this section describes them.")
    opening = paragraph(_target(account), _controls(account), rest)
    return replace(predictors, blocks=(opening, *predictors.blocks))


def _target(account: Account) -> Text:
    moments, unit = account.model.path.moments, account.model.design.target.unit
    return say(
        "The target is {target}, in {unit}, with mean {mean} and standard deviation {sd}."
        if unit
        else "The target is {target}, with mean {mean} and standard deviation {sd}.",
        target=account.target_label,
        unit=unit or "",
        mean=in_units(moments.mean[-1], moments.sd[-1]),
        sd=in_units(moments.sd[-1], moments.sd[-1]),
    )


def _controls(account: Account) -> Text | None:
    described = [
        say("{label} ({n} levels)", label=label, n=len(control.levels))
        if control.levels
        else say("{label}", label=label)
        for control in account.model.design.controls
        for label in [shortened(names.variable_label(control.variable))]
    ]
    if not described:
        return None
    return plural(
        len(described),
        "The control, {controls}, enters the regression without being reduced.",
        "The controls, {controls}, enter the regression without being reduced.",
        controls=listing(described, fitting(list(map(str, described)), 300)),
    )
