"""The decisions taken while reading, as text: in full, with advice, or briefly."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pcareport.data.keys.private import CONCEALED
from pcareport.data.model import Note
from pcareport.document.numbers import share
from pcareport.document.rewrite import without
from pcareport.document.text import Text, UserText, join, say
from pcareport.document.wording import listing, say_if

LISTED, LISTED_BRIEFLY = 6, 3
WORDING = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def describe(note: Note) -> Text:
    """What was decided."""
    facts = note.facts
    parts = [_sentence(WORDING[note.code], facts)]
    if facts.get("holes"):
        parts.append(_sentence(WORDING["holes"], {"count": facts["holes"]}))
    if note.code == "incomplete_rows":
        parts.append(_sentence(WORDING["incomplete_labels"], facts))
    if files := facts.get("files"):
        where = {"count": len(files), "first": files[0], "others": files[1:]}
        parts.append(_sentence(WORDING["files"], where, LISTED_BRIEFLY))
    return join([*parts, _latest(facts, LISTED)])


def advise(note: Note) -> Text:
    """What was decided, and how to have it otherwise: for the analyst, not the report's reader."""
    advice = WORDING[note.code].get("advice", "")
    return join([describe(note), say_if(note.facts.get("fillable", True), advice)])


def brief(note: Note) -> Text:
    """For the report's first page."""
    facts, full = note.facts, WORDING[note.code]
    if note.code == "slices":
        facts = {"columns": list(facts["conditions"])}
    found = _sentence(full.get("briefly", full), facts, LISTED_BRIEFLY)
    return join([found, _latest(facts, LISTED_BRIEFLY)])


def _latest(facts: Mapping[str, Any], most: int) -> Text | None:
    """The latest period is named if it lost rows, even where their list is cut."""
    date, lost, rows = facts.get("latest") or ("", 0, 0)
    if not (lost and (rows > 1 or facts["count"] > most)):
        return None
    latest = {"date": date, "count": lost, "rows": rows}
    return _sentence(WORDING["latest_rows" if rows > 1 else "latest_row"], latest)


def _sentence(wording: Mapping[str, str], facts: Mapping[str, Any], most: int = LISTED) -> Text:
    """The wording for one or for many, with at most so many items in each list."""
    count, values = facts.get("count", len(facts.get("columns", facts.get("lines", ())))), {**facts}
    for name in facts.keys() & {"columns", "others", "labels", "lines"}:
        values[name] = listing(list(facts[name]), most, facts.get("distinct"))
    if isinstance(costs := facts.get("columns"), Mapping):  # the rows that each one's gaps cost
        part, each = count / facts["rows"], "{column} ({one:one row|{n} rows})"
        told = [say(each, column=column, one=n == 1, n=n) for column, n in costs.items()]
        values["columns"] = listing(told if len(costs) > 1 and count > 1 else list(costs), most)
        values["labels"] = listing(list(facts["labels"]), most, count)
        values["share"] = share(part, 0 if 100 * count >= facts["rows"] else 2)
    if len(lines := facts.get("lines", ())) > 2:
        values["lines"] = say("{a} to {b}", a=lines[0], b=lines[-1])
    conditions = [
        say("{column} is {values}", column=column, values=listing(chosen, most, word="or"))
        for column, chosen in facts.get("conditions", {}).items()
    ]
    values["conditions"] = listing(conditions, LISTED)
    sentence = wording["many" if count != 1 and "many" in wording else "one"]
    return without(say(sentence, **values), lambda span: span == UserText(CONCEALED))
