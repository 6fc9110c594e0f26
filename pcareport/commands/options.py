"""Declared options → command-line options, merged with those of a TOML file."""

import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import click

from pcareport.errors import InputError
from pcareport.options.declare import Options, declarations_of, refuse_unknown

OPTION_FILES = "pcareport.files"  # in a context's `meta`: the files that its options name


class Command(click.Command):
    """A command whose callback gets the declared options as one dict, `options`."""

    def __init__(self, *args: Any, sets: Mapping[str, type[Options]], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sets = {heading.title(): each for heading, each in sets.items()}
        self.declared = declarations_of(*sets.values())
        self.groups = {heading: [*_parameters(each)] for heading, each in self.sets.items()}
        help = "A TOML file of options, under their Python names. The command line wins."
        self.params.append(click.Option(["--config"], type=Path, metavar="FILE", help=help))
        self.params.extend(parameter for group in self.groups.values() for parameter in group)

    def invoke(self, ctx: click.Context) -> Any:
        config = ctx.params.pop("config")
        options = self._configured(config) if config else {}
        for name, declared in self.declared.items():
            words, switch = ctx.params.pop(name, ()), ctx.params.pop(f"{name}_switch", None)
            if words or switch is not None:
                typed = declared.form.parse(words) if words else switch
                both = isinstance(typed, dict) and isinstance(options.get(name), dict)
                options[name] = options[name] | typed if both else typed
        # This also refuses a bad value before any work is done.
        values = [x for each in self.sets.values() for x in each.among(options).given().values()]
        ctx.meta[OPTION_FILES] = [
            config,
            *(x for x in values if isinstance(x, Path) and x.is_file()),
        ]
        ctx.params["options"] = options
        return super().invoke(ctx)

    def _configured(self, path: Path) -> dict[str, Any]:
        """The options in a TOML file. Its paths start from its own folder."""
        try:
            options = from_toml(path.read_bytes(), f'"{path}"')
        except OSError as error:
            raise InputError(f'Cannot read "{path}": {error.strerror}.') from None
        refuse_unknown(options, *self.sets.values())
        for name, value in options.items():
            if self.declared[name].is_path and isinstance(value, str):
                options[name] = path.parent / Path(value).expanduser()
        return options

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        declared = [parameter for group in self.groups.values() for parameter in group]
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        own = [each for each in options if each not in declared]
        for heading, group in {"Options": own, **self.groups}.items():
            with formatter.section(heading):
                formatter.write_dl([row for each in group if (row := each.get_help_record(ctx))])


def from_toml(content: bytes, name: str) -> dict[str, Any]:
    try:
        found = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} is not valid TOML in UTF-8: {error}.") from None
    return {key.replace("-", "_"): value for key, value in found.items()}


def _parameters(options: type[Options]) -> Iterator[click.Option]:
    for name, each in options.declarations().items():
        spelled = name.replace("_", "-")
        flags, help = [f"--{spelled}", *filter(None, [each.flag])], each.help
        if each.is_switch:  # its second flag, if any, takes a value
            switch = [f"--{spelled}/--no-{spelled}", f"{name}_switch"]
            yield click.Option(switch, default=None, help=help)
            flags, help = flags[1:], f"Instead of --{spelled}: give each column its own value."
        elif each.default is not None:
            help += f"  [default: {each.default}]"
        if flags:
            yield click.Option([*flags, name], multiple=True, metavar=each.form.metavar, help=help)
