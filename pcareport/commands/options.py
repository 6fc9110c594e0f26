"""Declared options → command-line options, merged with those of a TOML file."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from pcareport.commands.config import read_config
from pcareport.options.declare import Declaration, Options

Sets = Mapping[str, type[Options]]  # by their headings in the help
OPTION_FILES = "pcareport.files"  # in a context's `meta`: the files that its options name


class Command(click.Command):
    """A command whose callback gets the declared options as one dict, `options`."""

    def __init__(self, *args: Any, sets: Sets, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.sets = sets
        self.params.append(
            click.Option(
                ["--config"],
                type=Path,
                metavar="FILE",
                help="A TOML file of options, under their Python names. The command line wins.",
            )
        )
        self.declared = {heading: _parameters(options) for heading, options in sets.items()}
        self.params.extend(parameter for group in self.declared.values() for parameter in group)

    def invoke(self, ctx: click.Context) -> Any:
        config = ctx.params.pop("config")
        options = read_config(config, self.sets.values()) if config else {}
        files = ctx.meta[OPTION_FILES] = [config]
        for each in self.sets.values():
            for name, declared in each.declarations().items():
                words, switch = ctx.params.pop(name, ()), ctx.params.pop(f"{name}_switch", None)
                if words or switch is not None:
                    typed = declared.form.parse(words) if words else switch
                    both = isinstance(typed, dict) and isinstance(options.get(name), dict)
                    options[name] = options[name] | typed if both else typed
            values = each.among(options).given().values()  # refuses a bad one before any work
            files += [value for value in values if isinstance(value, Path) and value.is_file()]
        ctx.params["options"] = options
        return super().invoke(ctx)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        declared = [parameter for group in self.declared.values() for parameter in group]
        options = [each for each in self.get_params(ctx) if isinstance(each, click.Option)]
        own: list[click.Parameter] = [each for each in options if each not in declared]
        for heading, group in {"Options": own, **self.declared}.items():
            with formatter.section(heading):
                formatter.write_dl([row for each in group if (row := each.get_help_record(ctx))])


def command(**sets: type[Options]) -> Callable[[Callable[..., Any]], click.Command]:
    """Make a command that takes these sets of options, each under its heading."""
    return click.command(cls=Command, sets={name.title(): each for name, each in sets.items()})


def only(options: Mapping[str, Any], *sets: type[Options]) -> dict[str, Any]:
    names = {name for each in sets for name in each.declarations()}
    return {name: value for name, value in options.items() if name in names}


def _parameters(options: type[Options]) -> list[click.Parameter]:
    found: list[click.Parameter] = []
    for each in fields(options):
        declared: Declaration = each.metadata["declaration"]
        spelled = each.name.replace("_", "-")
        flags, help = [f"--{spelled}", *filter(None, [declared.flag])], declared.help
        if isinstance(each.default, bool) or not declared.form.metavar:
            # A switch; its second flag, if any, takes a value.
            switch = [f"--{spelled}/--no-{spelled}", f"{each.name}_switch"]
            found.append(click.Option(switch, default=None, help=help))
            flags, help = flags[1:], f"Instead of --{spelled}: give each column its own value."
        elif each.default is not None:
            help += f"  [default: {each.default}]"
        if flags:
            metavar = declared.form.metavar
            found.append(
                click.Option([*flags, each.name], multiple=True, metavar=metavar, help=help)
            )
    return found
