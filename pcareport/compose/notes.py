"""The wording of the decisions taken while reading."""

from pcareport.data.model import Note
from pcareport.document.text import Text, say


def describe(note: Note) -> Text:
    return say("{code}", code=note.code)


def brief(note: Note) -> Text:
    return describe(note)
