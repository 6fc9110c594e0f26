"""What the report says when the rows are not plain independent draws."""

from pcareport.compose.subject import Subject
from pcareport.document.nodes import Node
from pcareport.document.text import Text, say


def cautions(subject: Subject) -> list[Node]:
    """For the first page, right under the lead."""
    return []


def trust(subject: Subject) -> Text | None:
    """One bullet of the first page, under "How far to trust it"."""
    return None


def explanation(subject: Subject) -> list[Node]:
    """For the section on the tests."""
    return []


def over_time(subject: Subject) -> list[Node]:
    """For the section on the observations."""
    return []


def methods(subject: Subject) -> Text:
    """How the robust tests and intervals were made."""
    return say(
        "The textbook forms assume independent, normal observations. The robust forms take the "
        "observations as independent, but estimate their tails from fourth moments. Robust "
        "intervals come from a jackknife that refits the analysis without each of {groups} groups "
        "of observations.",
        groups=subject.study.inference.grouping.count,
    )
