"""The decisions taken while reading, as text: in full, with advice, or briefly."""

from typing import Any

from pcareport.data.keys.private import CONCEALED
from pcareport.data.model import Note
from pcareport.document.numbers import share
from pcareport.document.rewrite import without
from pcareport.document.text import Code, Text, UserText, Value, join, say
from pcareport.document.wording import listing
from pcareport.options.data import DataOptions
from pcareport.reporting.note_wording import WORDING

LISTED = 6
LISTED_BRIEFLY = 3


def describe(note: Note) -> Text:
    """What was decided."""
    facts = note.facts
    parts = [_sentence(note.code, facts, LISTED)]
    if note.code == "time" and facts["holes"]:
        parts.append(_sentence("holes", {"count": facts["holes"]}, LISTED))
    if note.code == "incomplete_rows":
        parts += _incomplete(facts, LISTED)
    if files := facts.get("files"):
        where = {"count": len(files), "first": files[0], "others": files[1:]}
        parts.append(_sentence("files", where, LISTED_BRIEFLY))
    return join(parts)


def advise(note: Note) -> Text:
    """What was decided, and how to have it otherwise: for the analyst, not the report's reader."""
    advice = WORDING[note.code][2] or ""
    if note.code == "incomplete_rows" and note.facts["fillable"]:
        advice = (
            "To keep more rows, name such columns in {o_exclude}, or set {o_missing} to “impute”."
        )
    return join([describe(note), _say(advice, {})])


def brief(note: Note) -> Text:
    """For the report's first page."""
    facts, short = note.facts, f"{note.code}_briefly"
    if note.code == "slices":
        facts = {"columns": list(facts["conditions"])}
    if note.code == "incomplete_rows":
        facts = {**facts, "distinct": facts["count"]}
    found = _sentence(short if short in WORDING else note.code, facts, LISTED_BRIEFLY)
    if note.code != "incomplete_rows":
        return found
    return join([found, *_incomplete(facts, LISTED_BRIEFLY)[1:]])


def _incomplete(facts: Any, most: int) -> list[Text]:
    """Which rows were left out. The latest period is named even if the list is cut."""
    listed = {"count": facts["count"], "labels": facts["labels"], "distinct": facts["count"]}
    found = [_sentence("incomplete_labels", listed, most)]
    date, count, rows = facts["latest"] or ("", 0, 0)
    if count and (rows > 1 or facts["count"] > most):
        latest = {"date": date, "count": count, "rows": rows}
        found.append(_sentence("latest_rows" if rows > 1 else "latest_row", latest, most))
    return found


def _sentence(code: str, facts: Any, most: int) -> Text:
    one, several, _ = WORDING[code]
    count = facts.get("count", len(facts.get("columns", facts.get("lines", ()))))
    values: dict[str, Value] = {
        name: fact for name, fact in facts.items() if isinstance(fact, str | int)
    }
    for name in facts.keys() & {"columns", "others", "labels"}:
        values[name] = listing(list(facts[name]), most, facts.get("distinct"))
    if "lines" in facts:
        lines = facts["lines"]
        values["lines"] = (
            say("{a} to {b}", a=lines[0], b=lines[-1]) if len(lines) > 2 else listing(lines, most)
        )
    if "conditions" in facts:
        values["conditions"] = listing(
            [
                say("{column} is {values}", column=column, values=listing(chosen, most, word="or"))
                for column, chosen in facts["conditions"].items()
            ],
            LISTED,
        )
    if code.startswith("incomplete_rows"):
        values["share"] = share(count / facts["rows"], 0 if 100 * count >= facts["rows"] else 2)
        costs = [
            say(
                "{column} (one row)" if rows == 1 else "{column} ({rows} rows)",
                column=column,
                rows=rows,
            )
            for column, rows in facts["columns"].items()
        ]
        if len(costs) > 1 and count > 1:
            values["columns"] = listing(costs, most)
    sentence = _say(several if several and count != 1 else one, values)
    return without(sentence, lambda span: span == UserText(CONCEALED))


def _say(sentence: str, values: dict[str, Value]) -> Text:
    return say(
        sentence, **values, **{f"o_{name}": Code(name) for name in DataOptions.declarations()}
    )
