"""What each control does to the options."""

from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

import pcareport as pr
from pcareport import demo
from pcareport.app import cards, columns, fields
from pcareport.app.state import State

FIRST = State(Path("firms.csv"))


def fitted(table, state):
    fit = pr.pca(table, **state.used)
    return fit, cards.cards_of(fit._study, state.used)


@pytest.mark.parametrize("options", [{}, {"rotation": "promax"}, {"scale": False}])
def test_a_name_takes_hold_of_its_own_component_and_turns_nothing(crime, options):
    crime, state = crime.rename(columns={"urban": "-urban"}), FIRST.having(keep=4, **options)
    before, shown = fitted(crime, state)
    for card in shown:
        state = cards.named(state, card, f"Name of {card.key}")[0]
    after = fitted(crime, state)[0]
    assert after.names == {key: f"Name of {key}" for key in before.names}
    assert_allclose(after.loadings, before.loadings)


def test_a_reversal_lasts_through_naming_and_unnaming(crime):
    state = FIRST
    usual, shown = fitted(crime, state)
    edits = [(cards.turned, True), (cards.named, "Calm"), (cards.named, ""), (cards.named, "Crime")]
    for (edit, value), sign in zip([*edits, (cards.turned, False)], [-1] * 4 + [1], strict=True):
        state = edit(state, shown[0], value)[0]
        fit, shown = fitted(crime, state)
        assert_allclose(fit.loadings.PC1, sign * usual.loadings.PC1)
        assert shown[0].is_reversed == (sign < 0)
    assert state.options.keys() == {"concepts"}


@pytest.mark.parametrize("name", ["firm", "region", "year", "margin"])
def test_a_column_takes_each_role_in_turn(name):
    table = demo.enterprises(n=40).to_pandas().assign(year=1980 + np.arange(40))
    state = FIRST
    shown = columns.understood(pr.dataset(table), {})[0]
    others = {each.name for each in shown if each.role == "variable"} - {name}
    roles = {
        "firm": ["exclude", "id"],
        "region": ["group", "categorical", "exclude", "variable", "cluster"],
        "year": ["variable", "time", "supplementary", "id"],
        "margin": ["exclude", "variable", "supplementary", "variable"],
    }
    for role in roles[name]:
        state = columns.with_role(state, shown, name, role)
        data = pr.dataset(table, **state.used)
        shown = columns.understood(data, state.used, shown)[0]
        assert {each.name: each.role for each in shown}[name] == role
        analysed = {each.category or each.name for each in data.variables}
        assert analysed == others | ({name} if role in ("variable", "categorical") else set())


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("keep", "90%", 0.9),
        ("scale", "no", False),
        ("id", "none", False),
        ("exclude", 'a, "b, c"', ("a", "b, c")),
        ("where", "year=2020,2021\nsex=F", {"year": ("2020", "2021"), "sex": ("F",)}),
        ("preprocess", "log", "log"),
        ("comments", r"findings=One.\n\nTwo.", {"findings": "One.\n\nTwo."}),
    ],
)
def test_a_field_shows_what_gives_its_value_again_and_so_does_the_toml_file(name, text, value):
    state = fields.typed(FIRST, name, text)
    assert state.options == {name: value}
    (shown,) = (
        f for group in fields.fields_of(state, []).values() for f in group if f.name == name
    )
    assert fields.typed(FIRST, name, shown.value) == state == FIRST.loaded(state.toml().encode())
    assert fields.typed(state, name, " ") == FIRST


def test_a_toml_file_chooses_its_analysis():
    assert FIRST.loaded(b'target = "profit"').analysis == "pcr"
    assert FIRST.loaded(State(Path("a.csv"), "typology").toml().encode()).analysis == "typology"


@pytest.mark.parametrize(
    ("message", "option"),
    [
        ("keep is 9, but these data have only 7 components.", "keep"),
        ("The dates in the table could be read in two ways. Give date_format.", "date_format"),
        ('The table has no column "give keep".', None),
    ],
)
def test_a_refusal_names_its_option(message, option):
    assert fields.named_in(message, "pca") == option
