"""What the kept components mean, in brief. A PCA report of the predictors says more."""

from pcareport.document.nodes import Bullets, Node, Section
from pcareport.document.text import Strong, Text, join, say
from pcareport.methods.regression.report.account import Account
from pcareport.reporting import cautions
from pcareport.reporting.sections import appendix, concepts, meaning
from pcareport.reporting.wording import paragraph


def section(account: Account) -> Section:
    subject = account.subject
    opening = say(
        "A component is a weighted sum of the predictors, chosen without a look at the target."
    )
    blocks: list[Node] = [
        paragraph(opening, meaning.loadings_are(subject), subject.featured_note),
        *concepts.blocks(subject),
        Bullets(tuple(_described(account, index) for index in subject.featured)),
        appendix.loadings_table(subject),
    ]
    return Section("meaning", say("What the components mean"), tuple(blocks))


def _described(account: Account, index: int) -> Text:
    subject = account.subject
    tentative = cautions.tentative_name(subject, index)
    heading = Strong(say("{title}.", title=subject.short_title(index)))
    return join([heading, meaning.evidence(subject, index), tentative])
