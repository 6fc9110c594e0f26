"""The regression report, and its short form."""

from functools import partial

from pcareport.document.nodes import Bullets, Document, Node
from pcareport.document.text import Text, say
from pcareport.errors import InputError
from pcareport.methods.regression.report import (
    appendix,
    checks,
    choice,
    components,
    data,
    diagnosis,
    estimates,
    findings,
)
from pcareport.methods.regression.report.account import Account
from pcareport.methods.regression.report.sheets import sheets
from pcareport.options.report import ReportOptions
from pcareport.reporting.assemble import assemble, scope, short_form
from pcareport.reporting.wording import paragraph

_SECTIONS = {
    "data": data.section,
    "diagnosis": diagnosis.section,
    "dimensions": choice.section,
    "meaning": components.section,
    "regression": estimates.section,
    "diagnostics": checks.section,
    "appendix": appendix.section,
}


def _title(account: Account) -> Text:
    return say("Principal-component regression of {target}", target=account.target)


def report(account: Account, options: ReportOptions) -> Document:
    if options.plane:
        raise InputError("A regression report has no maps, so plane does not apply.")
    account.model.study.prepare_report()
    title, subtitle = _title(account), scope(account.model.data, "predictors")
    outline = {name: partial(build, account) for name, build in _SECTIONS.items()}
    return assemble(
        partial(findings.drafts, account),
        outline,
        options,
        title,
        subtitle,
        sheets(account),
        account.model.data,
    )


def summary(account: Account) -> Document:
    """It leaves out the residual checks, which would have to wait for statsmodels."""
    found = account.verdicts.collinearity
    remarks = (findings.against_ols, findings.trust, findings.left_out)
    blocks: list[Node | None] = [
        paragraph(findings.lead(account)),
        *findings.warnings(account),
        estimates.table(account),
        choice.validation_table(account),
        diagnosis.table(account, found) if found else None,
        Bullets(tuple(text for each in remarks for text in each(account))),
    ]
    return short_form(_title(account), scope(account.model.data, "predictors"), blocks)
