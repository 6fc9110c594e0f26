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
    default: Any
    flag: str | None  # a second spelling on the command line

    @property
    def is_switch(self) -> bool:
        return isinstance(self.default, bool) or not self.form.metavar

    @property
    def is_path(self) -> bool:
        return self.form.metavar == "PATH"


def option(form: Form, help: str, *, default: Any = None, flag: str | None = None) -> Any:
    return field(default=default, metadata={"declared": Declaration(form, help, default, flag)})


@dataclass(frozen=True, kw_only=True)
class Options:
    """A set of declared options, checked on creation."""

    def __post_init__(self) -> None:
        for name, each in self.declarations().items():
            value = getattr(self, name)
            unset = value is None or value is each.default
            object.__setattr__(
                self, name, each.default if unset else each.form.checked(name, value)
            )

    @classmethod
    def declarations(cls) -> dict[str, Declaration]:
        return {each.name: each.metadata["declared"] for each in fields(cls)}

    @classmethod
    def among(cls, values: Mapping[str, Any]) -> Self:
        """This set's options, picked out of `values`."""
        return cls(**only(values, cls))

    def given(self) -> dict[str, Any]:
        """The options that differ from their defaults."""
        values = ((name, getattr(self, name), each) for name, each in self.declarations().items())
        return {
            name: value
            for name, value, each in values
            if type(value) is not type(each.default) or value != each.default
        }


def declarations_of(*sets: type[Options]) -> dict[str, Declaration]:
    return {name: declared for each in sets for name, declared in each.declarations().items()}


def only(options: Mapping[str, Any], *sets: type[Options]) -> dict[str, Any]:
    """Those of the options that belong to these sets."""
    return {name: options[name] for name in declarations_of(*sets) if name in options}


def refuse_unknown(values: Iterable[str], *sets: type[Options]) -> None:
    known = declarations_of(*sets)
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
        for name, each in declarations_of(*sets).items():
            if name not in own:
                shown = {"default": each.default, "annotation": types.get(name, rest.empty)}
                parameters.append(inspect.Parameter(name, rest.KEYWORD_ONLY, **shown))
                text += f"{name} : {each.form.expected}\n    {each.help}\n"

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Any:
            refuse_unknown((name for name in keywords if name not in own), *sets)
            return function(*arguments, **keywords)

        checked.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        checked.__doc__ = text + heading + examples
        return cast(Function, checked)

    return document
