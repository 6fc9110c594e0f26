"""Options that turn components into classes."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypedDict

from pcareport.options import forms
from pcareport.options.declare import Form, Options, option
from pcareport.options.model import PCAOptions

MOST_CLASSES = 20


def _names(value: Any) -> dict[str, str]:
    """A list names the classes in order."""
    given = value if hasattr(value, "items") else dict(enumerate(forms.texts(value), 1))
    names = {str(forms.whole(key, 1)): forms.text(name).strip() for key, name in given.items()}
    forms.require(all(names.values()))
    return names


@dataclass(frozen=True, kw_only=True)
class ClassOptions(Options):
    classes: int | None = option(
        forms.count(2, MOST_CLASSES),
        "How many classes to form. By default it is chosen.",
    )
    class_names: Mapping[str, str] | None = option(
        Form("a list of names, or a mapping such as {1: 'Rural'}", "N=NAME", _names, forms.pairs),
        "Name classes by their number.",
        flag="--class-name",
    )


@dataclass(frozen=True, kw_only=True)
class TypologyOptions(ClassOptions, PCAOptions):
    """All that it takes to make the same typology again."""


class ClassKeywords(TypedDict, total=False):
    class_names: Mapping[int, str] | Mapping[str, str] | list[str] | None
