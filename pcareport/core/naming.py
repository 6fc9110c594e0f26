"""How users refer to components: by key, by number or by name."""

import re
from collections.abc import Mapping, Sequence

from pcareport.errors import InputError


def key(index: int) -> str:
    return f"PC{index + 1}"


def position(typed: str, count: int, names: Sequence[str] = ()) -> int | None:
    """Which of `count` components is meant by one of its `names`, or by "PC2", "pc 2" or "2"."""
    for known, wanted in (list(names), typed), ([n.casefold() for n in names], typed.casefold()):
        if wanted in known:
            return known.index(wanted)
    number = re.fullmatch(r"(?:PC)?([1-9][0-9]{0,8})", typed.upper().replace(" ", ""))
    return int(number[1]) - 1 if number and int(number[1]) <= count else None


def require_position(typed: str, count: int, names: Sequence[str] = ()) -> int:
    if (index := position(typed, count, names)) is None:
        raise InputError(f'There is no component "{typed}". The last is {key(count - 1)}.')
    return index


def positions(typed: Sequence[str], kept: int, given: Mapping[int, str]) -> list[int]:
    """Kept components, by their keys or the user's names."""
    names = [given.get(index, key(index)) for index in range(kept)]
    return sorted({require_position(each, kept, names) for each in typed})


def plane_of(asked: Sequence[str] | None, count: int, names: Sequence[str]) -> tuple[int, ...]:
    """The two components on the axes of the maps; none if there is only one."""
    if not asked:
        return (0, 1) if count > 1 else ()
    first, second = (require_position(typed, count, names) for typed in asked)
    if first == second:
        raise InputError(f"plane needs two components, but has {key(first)} twice.")
    return first, second


def given_names(
    asked: Mapping[str, str] | None, kept: int, count: int, concepts: Mapping[int, str]
) -> dict[int, str]:
    """The user's names, by component. A name given by number beats a concept's."""
    names = {
        **concepts,
        **{require_position(typed, count): name for typed, name in (asked or {}).items()},
    }
    for index, name in names.items():
        if index >= kept:
            raise InputError(
                f"{key(index)} has a name, but is not kept: the last kept component is "
                f"{key(kept - 1)}. Set keep to {index + 1}, or remove the name."
            )
        if list(names.values()).count(name) > 1:
            raise InputError(f'Two components would both be named "{name}".')
    return names
