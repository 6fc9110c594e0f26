"""The notes on how the rows were identified, how the numbers were written, and the gaps."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from pcareport.data.census import Census
from pcareport.data.keys import Keys
from pcareport.data.model import Note, Timeline
from pcareport.data.roles import Roles
from pcareport.data.table import Table


def key_notes(
    table: Table,
    keys: Keys,
    roles: Roles,
    levels: Mapping[int, Sequence[str]],
    timeline: Timeline | None,
) -> list[Note]:
    notes = []
    if name := keys.id_name(table):
        notes.append(Note("labels", {"column": name}))
    elif keys.label is not None and not table.headers[keys.label]:
        notes.append(Note("unnamed_labels", {"position": keys.label + 1}))
    time = [table.names[j] for j in keys.time]
    if keys.entity is not None and roles.cluster == keys.entity:
        facts = {"entity": table.names[keys.entity], "count": len(levels[keys.entity])}
        notes.append(Note("panel", {**facts, "columns": time}))
    if timeline:
        first, *_, last = 2 * list(timeline.periods.values())
        holes = sum(step + 1 not in timeline.periods for step in timeline.periods) - 1
        notes.append(Note("time", {"columns": time, "first": first, "last": last, "holes": holes}))
    elif keys.entity is not None:
        code = "repeated_periods" if keys.repeats else "panel_unused"
        notes.append(Note(code, {"columns": time, "entity": table.names[keys.entity]}))
    elif keys.repeats:
        notes.append(Note("repeated_dates", {"columns": time}))
    return notes


def number_notes(table: Table, columns: Sequence[int]) -> list[Note]:
    styles = table.styles
    used = {table.names[j]: styles[j] for j in columns if j in styles}
    found = {
        "decimal_comma": [name for name, style in used.items() if style.mark == ","],
        "thousands": [name for name, style in used.items() if style.grouped],
        "symbols": [name for name, style in used.items() if style.unit],
        "labelled_values": [table.names[j] for j in sorted(table.scales.intersection(columns))],
    }
    return [Note(code, {"columns": names}) for code, names in found.items() if names]


def level_notes(table: Table, levels: Mapping[int, Sequence[str]]) -> list[Note]:
    """Point out categories that differ only in case, width or a full stop."""
    notes = []
    for j, names in levels.items():
        seen: dict[str, str] = {}
        for name in names:
            folded = re.sub(r" |\.(?!\d)", "", unicodedata.normalize("NFKC", name).casefold())
            if seen.setdefault(folded, name) != name:
                facts = {"column": table.names[j], "one": seen[folded], "other": name}
                notes.append(Note("similar_levels", facts))
                break
    return notes


def gap_notes(table: Table, census: Census, roles: Roles, missing: str) -> list[Note]:
    notes, lost, kept = [], census.lost, sum(census.kept.values())
    if lost["opens"]:
        notes.append(Note("first_periods", {"count": lost["opens"]}, loss=True))
    if lost["gaps"]:
        facts = {
            "count": lost["gaps"],
            "rows": lost["gaps"] + lost["weightless"] + kept,
            "columns": {table.names[j]: rows for j, rows in census.gaps.most_common() if rows},
            "labels": census.examples,
            "fillable": missing != "impute" and any(census.gaps[j] for j in roles.variables),
        }
        notes.append(Note("incomplete_rows", facts, loss=True))
    if lost["weightless"] and roles.weights is not None:
        facts = {"count": lost["weightless"], "column": table.names[roles.weights]}
        notes.append(Note("zero_weights", facts, loss=True))
    if census.ungrouped and roles.group is not None:
        facts = {"count": census.ungrouped, "column": table.names[roles.group]}
        notes.append(Note("ungrouped", facts))
    return notes
