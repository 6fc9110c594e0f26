"""The evidence for each of the analyst's concepts."""

import numpy as np

from pcareport.core.concepts import GOOD_CONGRUENCE, Match
from pcareport.core.naming import key
from pcareport.document.nodes import Node, Table
from pcareport.document.numbers import fixed
from pcareport.document.text import See, Text, join, say
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import Row, columns, fitting, listing, paragraph, rows


def blocks(subject: Subject) -> list[Node]:
    study = subject.study
    if not study.matches:
        return []
    method = say(
        "The analyst defined concepts by their variables{see}. A concept names a component when "
        "the congruence of their patterns, which is 1 for a perfect match, reaches {limit} and "
        "every sign agrees. More of the concept is then a higher score.",
        see=See("concepts"),
        limit=fixed(GOOD_CONGRUENCE),
    )
    blended = study.kept > 1 and not study.rotation
    hint = say("If a concept is spread over several components, a rotation may separate it.")
    weak = any(match.mismatch == "weak" for match in study.matches)
    return [paragraph(method, hint if weak and blended else None), concept_table(subject)]


def concept_table(subject: Subject) -> Table:
    cells: list[Row] = [
        [
            join([match.name]),
            _definition(subject, match),
            say(key(match.component)),
            fixed(match.congruence),
            _result(subject, match),
        ]
        for match in subject.study.matches
    ]
    return Table(
        "concepts",
        say("Concepts and their components"),
        columns("Concept", "Defined by", "Closest", "Congruence", "Result"),
        rows(cells),
    )


def _definition(subject: Subject, match: Match) -> Text:
    members = np.flatnonzero(match.pattern)
    terms = [
        say("high {x}" if match.pattern[j] > 0 else "low {x}", x=subject.labels[j]) for j in members
    ]
    return listing(terms, fitting([subject.labels[j] for j in members], 150))


def _result(subject: Subject, match: Match) -> Text:
    if match.mismatch == "weak":
        return say("Poor match")
    if match.mismatch == "signs":
        return say("Wrong sign on {variables}", variables=subject.labelled([*match.against], 3))
    if match.mismatch == "taken":
        rival = subject.study.matched[match.component].name
        return say("“{rival}” matches it better", rival=rival)
    return say("Good match")
