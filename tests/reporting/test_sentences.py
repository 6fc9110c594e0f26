"""Sentences are whole: the words that vary stand inside them."""

import ast
from pathlib import Path

import pytest

import pcareport
from pcareport.document.text import See, UserText, say

SPEAKERS = {"say", "say_if", "plain", "plural", "if_any"}


@pytest.mark.parametrize(
    ("sentence", "values", "expected"),
    [
        ("A {up:rise|fall} of {x}.", {"up": True, "x": 3}, "A rise of 3."),
        ("A {up:rise|fall} of {x}.", {"up": False, "x": 3}, "A fall of 3."),
        ("It is{unit:, in {name},|} high.", {"unit": True, "name": "m"}, "It is, in m, high."),
        ("It is{unit:, in {name},|} high.", {"unit": False}, "It is high."),
        ("Held-out {by:rows=observations|time=periods}.", {"by": "time"}, "Held-out periods."),
        ("It keeps {k:one component|# components}.", {"k": 1}, "It keeps one component."),
        ("It keeps {k:one component|# components}.", {"k": 0}, "It keeps no components."),
        ("It keeps {k:one component|# components}.", {"k": 1200}, "It keeps 1,200 components."),
        ("It has {any:{k:one row|# rows}|none}.", {"any": True, "k": 3}, "It has three rows."),
        ("Give {option:keep}.", {}, "Give keep."),
    ],
)
def test_words_are_chosen_inside_their_sentence(sentence, values, expected):
    assert str(say(sentence, **values)) == expected


def test_a_users_text_is_never_read_as_a_choice():
    text = say("{shown:{name}|}{see:tests}", shown=True, name="{a:b|c}")
    assert text.spans == (UserText("{a:b|c}"), See("tests"))


def test_no_fragment_is_glued_into_a_sentence():
    def says(node):
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") in SPEAKERS

    root = Path(pcareport.__file__).parent
    glued = [
        f"{path.name}:{node.lineno}"
        for folder in ("core", "reporting", "methods")
        for path in (root / folder).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if says(node)
        and any(each.arg not in ("reason", "rule") and says(each.value) for each in node.keywords)
    ]
    assert not glued
