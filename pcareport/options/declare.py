"""How an option is declared: a dataclass field that knows its help, its check and its CLI form."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from functools import wraps
from typing import Any, Self, TypeVar, cast, get_args

from pcareport.errors import InputError, unknown

Function = TypeVar("Function", bound=Callable[..., Any])

# What scikit-learn, R and Stata call our options.
_ELSEWHERE = {
    **dict.fromkeys(("n_components", "ncp", "ncomp", "nfactors", "components", "rank"), "keep"),
    **dict.fromkeys(("standardize", "normalize", "cor"), "scale"),
}


@dataclass(frozen=True)
class Form:
    """The shape of an option's value.

    `check` turns a Python or TOML value into the stored one, or raises `TypeError` or
    `ValueError`. `parse` turns the words given on the command line into a value for `check`.
    """

    expected: str
    metavar: str
    check: Callable[[Any], Any]
    parse: Callable[[tuple[str, ...]], Any] = lambda words: words[-1]

    def checked(self, name: str, value: Any) -> Any:
        try:
            return self.check(value)
        except InputError:
            raise
        except (TypeError, ValueError, OverflowError):
            raise InputError(f"{name} must be {self.expected}, not {value!r}.") from None


@dataclass(frozen=True)
class Declaration:
    form: Form
    help: str
    flag: str | None  # a second spelling on the command line


def option(form: Form, help: str, *, default: Any = None, flag: str | None = None) -> Any:
    return field(default=default, metadata={"declaration": Declaration(form, help, flag)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """A set of declared options, checked on creation."""

    def __post_init__(self) -> None:
        for each in fields(self):
            value = getattr(self, each.name)
            if value is None or value is each.default:
                object.__setattr__(self, each.name, each.default)
                continue
            form = each.metadata["declaration"].form
            object.__setattr__(self, each.name, form.checked(each.name, value))

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {each.name: each.metadata["declaration"] for each in fields(cls)}

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """This set's options, picked out of `values`."""
        return cls(**{name: values[name] for name in cls.declarations() if name in values})

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((each, getattr(self, each.name)) for each in fields(self))
        return {
            each.name: value
            for each, value in values
            if type(value) is not type(each.default) or value != each.default
        }


def refuse_unknown(values: Iterable[str], *sets: type[Options]) -> None:
    known = [name for each in sets for name in each.declarations()]
    for name in values:
        if _ELSEWHERE.get(name) in known:
            raise InputError(
                f'There is no option "{name}". Here it is called "{_ELSEWHERE[name]}".'
            )
        if name not in known:
            raise unknown("option", name, known)


def accepts(*sets: type[Options]) -> Callable[[Function], Function]:
    """Limit a function's `**options: Unpack[…]` to these, and spell them out for `help`."""

    def document(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, rest = signature.parameters.values()
        types = get_args(rest.annotation)[0].__annotations__
        own = {parameter.name for parameter in parameters}
        text, heading, examples = (inspect.getdoc(function) or "").partition("\nExamples\n")
        text += "\nOther Parameters\n----------------\n"
        for each in (each for options in sets for each in fields(options) if each.name not in own):
            shown = {"default": each.default, "annotation": types.get(each.name, rest.empty)}
            parameters.append(inspect.Parameter(each.name, rest.KEYWORD_ONLY, **shown))
            declared = each.metadata["declaration"]
            text += f"{each.name} : {declared.form.expected}\n    {declared.help}\n"

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            refuse_unknown((name for name in keywords if name not in own), *sets)
            return function(*arguments, **keywords)

        checked.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        checked.__doc__ = text + heading + examples
        return cast(Function, checked)

    return document
