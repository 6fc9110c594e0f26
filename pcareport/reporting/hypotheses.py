"""One test on its own, as it prints at a prompt."""

from collections.abc import Mapping

from pcareport.core.inference.outcomes import Outcome, Statistic
from pcareport.document.numbers import fixed
from pcareport.document.text import Text, say
from pcareport.reporting.obstacles import because
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import degrees, level, p_equals

WILKS = "the correlation matrix is the identity"
DIAGONALITY = "the covariance matrix is diagonal"


def equal_eigenvalues(subject: Subject, block: range) -> str:
    return str(say("the eigenvalues of {axes} are equal", axes=subject.axes(block)))


def reason(subject: Subject, outcome: Outcome) -> str | None:
    if outcome.obstacle is None:
        return None
    sentence = (
        "The robust form gives no verdict, because {reason}."
        if outcome.textbook
        else "The test does not apply, because {reason}."
    )
    return str(say(sentence, reason=because(subject, outcome.obstacle)))


def lines(
    null: str, forms: Mapping[str, Statistic | None], rejected: bool | None, alpha: float
) -> list[Text]:
    found = [say("Null hypothesis: {null}.", null=null)]
    found += [
        say(
            "{form}: {name} = {value}, df = {df}, {p}",
            form=say(form),
            name=say(each.distribution),
            value=fixed(each.statistic, 3),
            df=degrees(each.df),
            p=p_equals(each.pvalue),
        )
        for form, each in forms.items()
        if each
    ]
    if rejected is not None:
        verdict = (
            "Rejected at the {level} level." if rejected else "Not rejected at the {level} level."
        )
        found.append(say(verdict, level=level(alpha)))
    return found
