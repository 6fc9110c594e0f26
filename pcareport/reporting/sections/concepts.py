"""The evidence for each of the analyst's concepts."""

import numpy as np

from pcareport.core.concepts import GOOD_CONGRUENCE, Match
from pcareport.document.nodes import Node, Table
from pcareport.document.numbers import fixed
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import fitting, listing
from pcareport.reporting.blocks import Cells, by_column, paragraph
from pcareport.reporting.names import key_text
from pcareport.reporting.presenter import Presenter


def blocks(view: Presenter) -> list[Node]:
    fit = view.fit
    if not fit.matches:
        return []
    method = say(
        "The analyst defined concepts by their variables{see:concepts}. A concept names a "
        "component when the congruence of their patterns, which is 1 for a perfect match, reaches "
        "{limit} and every sign agrees. More of the concept is then a higher score.",
        limit=fixed(GOOD_CONGRUENCE),
    )
    blended = fit.kept > 1 and not fit.rotation
    hint = say("If a concept is spread over several components, a rotation may separate it.")
    weak = any(match.mismatch == "weak" for match in fit.matches)
    return [paragraph(method, hint if weak and blended else None), concept_table(view)]


def concept_table(view: Presenter) -> Table:
    matches = view.fit.matches
    cells: Cells = {
        "Concept": [as_text(match.name) for match in matches],
        "Defined by": [_definition(view, match) for match in matches],
        "Closest": [key_text(match.component) for match in matches],
        "Congruence": [fixed(match.congruence) for match in matches],
        "Result": [_result(view, match) for match in matches],
    }
    return by_column("concepts", "Concepts and their components", cells)


def _definition(view: Presenter, match: Match) -> Text:
    members = np.flatnonzero(match.pattern)
    terms = [
        say("high {x}" if match.pattern[j] > 0 else "low {x}", x=view.labels[j]) for j in members
    ]
    return listing(terms, fitting([view.labels[j] for j in members], 150))


def _result(view: Presenter, match: Match) -> Text:
    if match.mismatch == "weak":
        return say("Poor match")
    if match.mismatch == "signs":
        return say("Wrong sign on {variables}", variables=view.labelled([*match.against], 3))
    if match.mismatch == "taken":
        rival = view.fit.matched[match.component].name
        return say("“{rival}” matches it better", rival=rival)
    return say("Good match")
