"""Searching a document's parts, and copying them with some of what they hold replaced."""

from collections.abc import Callable, Iterator
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

from pcareport.document.nodes import Figure, Section, Table
from pcareport.document.text import See

Part = TypeVar("Part")


def rewritten(part: Part, change: Callable[[Any], Any]) -> Part:
    """Pass every node, text, span and chart through `change`, the innermost first."""
    found: Any = part
    if type(found) is tuple:
        found = tuple(rewritten(each, change) for each in found)
    elif is_dataclass(found) and not isinstance(found, type):
        held = {each.name: rewritten(getattr(found, each.name), change) for each in fields(found)}
        found = change(replace(found, **held))
    return found


def leaves(part: Any, kind: type[Part]) -> Iterator[Part]:
    """Everything of this kind that a part holds, at any depth."""
    if isinstance(part, kind):
        yield part
    elif isinstance(part, tuple):
        for each in part:
            yield from leaves(each, kind)
    elif is_dataclass(part):
        yield from leaves(tuple(getattr(part, each.name) for each in fields(part)), kind)


def prefixed(part: Part, prefix: str) -> Part:
    """With other ids, so that it can stand beside the same part of another analysis."""

    def change(each: Any) -> Any:
        if isinstance(each, Table | Figure | Section):
            return replace(each, id=f"{prefix}-{each.id}")
        return See(f"{prefix}-{each.target}") if isinstance(each, See) else each

    return rewritten(part, change)
