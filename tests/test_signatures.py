"""What editors, type checkers and `help` show of the public functions and methods."""

import doctest
import inspect
import re
from typing import Literal, get_args, get_origin

import pytest

import pcareport as pr
from pcareport import sklearn
from pcareport.report import ReportTable


def methods(kind):
    found = inspect.getmembers(kind, inspect.isfunction)
    return [
        each for name, each in found if name[0] != "_" and each.__module__.startswith("pcareport")
    ]


def public():
    for each in [*(getattr(pr, name) for name in pr.__all__), ReportTable]:
        yield from methods(each) if inspect.isclass(each) else [each]
    for estimator in (sklearn.PCA, sklearn.PCR):
        yield from (each for each in methods(estimator) if each.__name__ in vars(estimator))


PUBLIC = {each.__qualname__: each for each in public()}
WITH_OPTIONS = [name for name, each in PUBLIC.items() if hasattr(each, "__signature__")]


@pytest.mark.parametrize("name", PUBLIC)
def test_the_docstring_is_complete_and_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, signature = inspect.getdoc(PUBLIC[name]), inspect.signature(PUBLIC[name])
    described = ", ".join(re.findall(r"^\*?([\w, ]+) : ", text, re.M)).split(", ")
    assert set(signature.parameters) - {"self"} == set(filter(None, described))
    assert ("\nReturns\n---" in text) == (signature.return_annotation is not None)
    assert all(each.kind != each.VAR_KEYWORD for each in signature.parameters.values())
    example = doctest.DocTestParser().get_doctest(text, {}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted
    assert not failed


@pytest.mark.parametrize("name", WITH_OPTIONS)
def test_the_typed_keywords_are_the_declared_options(name):
    function = PUBLIC[name]
    *own, rest = inspect.signature(function.__wrapped__).parameters.values()
    typed = get_args(rest.annotation)[0]
    sets = inspect.getclosurevars(function).nonlocals["sets"]
    declared = {name: each for options in sets for name, each in options.declarations().items()}
    assert typed.__optional_keys__ == declared.keys() - {each.name for each in own}
    assert not typed.__required_keys__
    for option, kind in typed.__annotations__.items():
        parts = [each for each in (kind, *get_args(kind)) if get_origin(each) is Literal]
        words = {word for each in parts for word in get_args(each) if isinstance(word, str)}
        if words or declared[option].form.expected.startswith("one of"):
            assert words == set(re.findall(r"'(.+?)'", declared[option].form.expected)), option


def test_help_shows_each_option_with_its_type_and_default():
    assert "keep: float | str = 0.85" in str(inspect.signature(pr.pca))
    assert "keep: float | str = 'auto'" in str(inspect.signature(pr.pcr))
    assert {"pca", "pcr", "dataset", "tensor_pca", "Reportable.report"} < set(WITH_OPTIONS)
