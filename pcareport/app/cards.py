"""A card for each component, on which it is named and reversed."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pcareport.app.state import State
from pcareport.arrays import largest
from pcareport.core.fit import PCAFit
from pcareport.core.naming import key, position
from pcareport.data.model import Dataset
from pcareport.document.wording import listing, plain
from pcareport.errors import InputError
from pcareport.reporting.presenter import Presenter

MOST_LOADINGS = 6


class Loading(NamedTuple):
    label: str
    printed: str
    length: float  # of its bar, from −1 to 1


class Card(NamedTuple):
    key: str
    share: str
    name: str
    is_given: bool
    concept: str | None  # the one that names it
    terms: tuple[str, ...]  # of a concept that would find it as it points now; none if none would
    is_reversed: bool
    loadings: Sequence[Loading]
    ends: Sequence[tuple[str, str]]  # the high one and the low: what it is like, and who is there


def cards_of(fit: PCAFit, options: Mapping[str, Any]) -> list[Card]:
    view = Presenter(fit)
    names = [view.name(index) for index in fit.described]
    turned = {position(each, fit.kept, names) for each in options.get("reverse", ())}

    def card(index: int) -> Card:
        loadings, match = fit.loadings[:, index], fit.matched.get(index)
        both_ends = [int(loadings.argmax()), int(loadings.argmin())]
        chosen = dict.fromkeys([*both_ends, *largest(np.abs(loadings), MOST_LOADINGS)])
        shown = sorted(list(chosen)[:MOST_LOADINGS], key=lambda j: -loadings[j])
        lengths = loadings / max(np.abs(loadings).max(), float(fit.standardized))
        rows = ["", ""]
        if fit.data and fit.data.named_rows:
            found = view.observations
            rows = ["; ".join(found.labels[i] for i in end) for end in found.ends(index, 3)]
        return Card(
            key(index),
            str(view.share(fit.components.shares[index])),
            names[index],
            index in fit.given_names,
            match.name if match else None,
            _terms(fit, index),
            bool(match.sign < 0) if match else index in turned,
            [Loading(view.labels[j], str(view.loading(int(j), index)), lengths[j]) for j in shown],
            list(zip(map(str, view.ends(index)), rows, strict=True)),
        )

    return list(map(card, fit.described))


def _terms(fit: PCAFit, index: int) -> tuple[str, ...]:
    """The signed variables whose pattern is most like the component's."""
    loadings = fit.components.standardized_loadings[:, index]
    order = largest(np.abs(loadings).round(9), len(loadings))
    likeness = np.cumsum(np.abs(loadings[order])) / np.sqrt(np.arange(1, len(order) + 1))
    signed = [(fit.variables[j].name, loadings[j] > 0) for j in order[: likeness.argmax() + 1]]
    terms = tuple(_term(*each) for each in signed)
    try:
        trial = replace(fit, options=replace(fit.options, concepts={"": terms}, keep=fit.kept))
        return terms if index in trial.matched else ()
    except InputError:
        return ()


def _term(name: str, positive: bool) -> str:
    return f"-{name}" if not positive else f"+{name}" if name[:1] in "+-−" else name


def _unsigned(term: str) -> tuple[str, bool]:
    return (term[1:], term[0] == "+") if term[:1] in "+-−" else (term, True)


def _opposite(terms: Sequence[str]) -> tuple[str, ...]:
    return tuple(_term(name, not positive) for name, positive in map(_unsigned, terms))


def _with_reversal(state: State, card: Card, wanted: bool) -> State:
    others = [
        each for each in state.options.get("reverse", ()) if each not in (card.key, card.name)
    ]
    return state.having(reverse=(*others, *[card.key] * wanted))


def named(state: State, card: Card, name: str) -> tuple[State, Card]:
    """The name becomes a concept, which finds its component whatever number that comes to have.

    The card is as it will be, for an edit that follows before the work is done.
    """
    name, was = " ".join(name.split()), state.options.get("concepts", {})
    concepts = {each: terms for each, terms in was.items() if each != card.concept}
    names = {k: v for k, v in state.options.get("names", {}).items() if v != card.name}
    terms = was.get(card.concept) or card.terms
    if name and terms:
        concepts[name] = terms  # if another component had this name, it moves here
    elif name:
        names[card.key] = name
    concept = name if name and terms else None
    state = _with_reversal(state, card, card.is_reversed and not concept)
    card = card._replace(name=name, is_given=bool(name), concept=concept)
    return state.having(concepts=concepts, names=names), card


def turned(state: State, card: Card, wanted: bool) -> tuple[State, Card]:
    if wanted == card.is_reversed:
        return state, card
    concepts = state.options.get("concepts", {})
    if card.concept in concepts:
        state = state.having(concepts={**concepts, card.concept: _opposite(concepts[card.concept])})
    else:
        state = _with_reversal(state, card, wanted)
    return state, card._replace(is_reversed=wanted, terms=_opposite(card.terms))


def fitted_to(state: State, data: Dataset) -> tuple[State, list[str]]:
    """With concepts that go on without the variables that are gone, and a word on each."""
    options, told = state.used, []
    others = {options.get("target"), *options.get("controls", ()), *options.get("absorb", ())}
    variables = [each for each in data.variables if each.name not in others]
    known = {text for each in variables for text in (each.name, each.label, each.category)}
    concepts = {}
    for name, terms in options.get("concepts", {}).items():
        gone = [each for each in terms if not {each, _unsigned(each)[0].strip()} & known]
        if rest := tuple(each for each in terms if each not in gone):
            concepts[name] = rest
        if gone:
            missing = listing([_unsigned(each)[0] for each in gone])
            sentence = "“{name}” {rest:goes on|is not used} without {missing}."
            told.append(plain(sentence, name=name, rest=bool(rest), missing=missing))
    return state.having(concepts=concepts), told


def unmatched(fit: PCAFit) -> list[str]:
    sentence = "“{name}” fits no component now. It is kept, and comes back when one does."
    return [plain(sentence, name=match.name) for match in fit.matches if match.mismatch]
