"""What every kind of report holds, and how that becomes a document or a summary."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from pcareport.core.matrix import Matrix
from pcareport.data import words
from pcareport.data.model import Dataset
from pcareport.data.roles.categories import by_variable
from pcareport.document.nodes import Document, Layout, Node, Paragraph, Section, Sheet, Table
from pcareport.document.text import Text, as_text, say
from pcareport.document.wording import whole_tables
from pcareport.errors import InputError, unknown
from pcareport.options.report import ReportOptions
from pcareport.options.steps import step_of
from pcareport.reporting.anonymous import Anonymizer
from pcareport.reporting.blocks import bullets, paragraph, section_of
from pcareport.reporting.first_page import fullest
from pcareport.reporting.reproduce import Recipe, reproduction
from pcareport.reporting.steps import WORDS, common_step
from pcareport.reporting.subject import own_title

Sentences: TypeAlias = Sequence[Text | None]  # None where a rule has nothing to say
Outline: TypeAlias = dict[str, Callable[[], Section | None]]


@dataclass(frozen=True, kw_only=True)
class Contents:
    """The contract that each method fills in, in its `report/contents.py`."""

    source: Dataset | Matrix
    recipe: Recipe
    title: Text
    subtitle: Text
    subject: Text | None = None  # what the data are, if the title says only the method
    # The first page, from top to bottom
    lead: Text
    cautions: Sentences
    exhibits: Callable[[], Iterable[Sequence[Node]]]  # its table and figure, the fullest first
    remarks: Sequence[tuple[str, str, Sentences]] = ()  # more lists: id, heading and items
    trust: Sentences
    left_out: Sentences
    # The rest, each made when it is needed
    sections: Outline  # by the names that users choose them with
    tables: Callable[[], Iterable[Table | None]]  # of the summary
    sheets: Callable[[], Iterable[Sheet]]  # for Excel; CSV holds the first
    numbers: Callable[[], Mapping[str, Any]]  # for JSON

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that were read, which no output may overwrite."""
        return self.source.origin.paths if isinstance(self.source, Dataset) else ()

    @property
    def _cautions(self) -> list[Paragraph]:
        return [Paragraph(text, "caution") for text in self.cautions if text]

    @property
    def _lists(self) -> list[tuple[str, str, Sentences]]:
        trust = "trust", "How far to trust it", self.trust
        return [*self.remarks, trust, ("left-out", "What was left out", self.left_out)]

    def summary(self, options: ReportOptions) -> Document:
        closing = bullets(item for *_, items in self._lists for item in items)
        blocks = paragraph(self.lead), *self._cautions, *self.tables(), closing
        body = replace(section_of("summary", "Summary", *blocks), role="opening")
        if anonymizer := self._anonymizer(options):
            body = anonymizer.section(body) or replace(body, blocks=())
        return Document(self.title, (body,), self.subtitle)

    def _drafts(self, cleared: Callable[[Section], Section | None]) -> Iterator[Section]:
        closing = [
            section_of(id, head, bullets(each)) for id, head, each in self._lists if any(each)
        ]
        for shown in self.exhibits():
            blocks = Paragraph(self.lead, "lead"), *self._cautions, *shown, *closing
            yield from filter(
                None, [cleared(Section("findings", say("Findings"), blocks, "opening"))]
            )

    def _anonymizer(self, options: ReportOptions) -> Anonymizer | None:
        return (
            Anonymizer(self.source)
            if options.anonymous and isinstance(self.source, Dataset)
            else None
        )

    def exported(self, options: ReportOptions) -> Mapping[str, Any]:
        """The numbers for JSON."""
        anonymizer = self._anonymizer(options)
        return anonymizer.numbers(self.numbers()) if anonymizer else self.numbers()

    def document(self, options: ReportOptions) -> Document:
        """A title of the user's own, or of the data's, moves ours into the subtitle."""
        title, subtitle, comments = self.title, self.subtitle, options.comments or {}
        if own := options.title or own_title(self.source) or self.subject:
            title, subtitle = as_text(own), say("{kind}: {scope}", kind=title, scope=subtitle)
        page = title, subtitle, comments.get("findings", ""), options.paper
        anonymizer = self._anonymizer(options)
        cleared = anonymizer.section if anonymizer else lambda section: section
        parts: Outline = {"findings": lambda: fullest(self._drafts(cleared), *page)}
        parts |= {name: partial(_built, build, cleared) for name, build in self.sections.items()}
        chosen = options.sections or parts
        for name in (*chosen, *comments):
            if name not in parts:
                raise unknown("section", name, parts)
        built: dict[str, Section] = {}
        for name in (name for name in parts if name in chosen):
            with whole_tables(options.full_tables and name != "findings"):
                built |= {name: part} if (part := parts[name]()) else {}
        if not built:
            raise InputError("None of the chosen sections applies to these data.")
        for name in sorted(comments.keys() - built.keys()):
            raise InputError(
                f'There is a comment for "{name}", but the report has no such section.'
            )
        if appendix := built.get("appendix"):
            again = reproduction(self.source, self.recipe, options)
            built["appendix"] = replace(appendix, blocks=(*appendix.blocks, again))
        sections = tuple(_commented(part, comments.get(name, "")) for name, part in built.items())
        layout = Layout(options.paper, options.templates, options.stylesheet)
        sheets = tuple(anonymizer.sheets(self.sheets()) if anonymizer else self.sheets())
        return Document(title, sections, subtitle, options.author, options.date, sheets, layout)


def _built(
    build: Callable[[], Section | None], cleared: Callable[[Section], Section | None]
) -> Section | None:
    return (section := build()) and cleared(section)


def _commented(section: Section, comment: str) -> Section:
    """The analyst's paragraphs follow the lead, or else open the section."""
    texts = [" ".join(text.split()) for text in re.split(r"\n\s*\n", comment) if text.strip()]
    added = tuple(Paragraph(as_text(text), "comment") for text in texts)
    place = int(section.role == "opening")
    return replace(section, blocks=section.blocks[:place] + added + section.blocks[place:])


def outline(fit: Any, /, **builders: Callable[[Any], Section | None]) -> Outline:
    return {name: partial(build, fit) for name, build in builders.items()}


def scope(source: Dataset | Matrix) -> Text:
    """The size, the rows and the source of the data."""
    p = len(by_variable(source.variables))
    if isinstance(source, Matrix):
        return say("A matrix of {p} variables, from {n} observations", p=p, n=source.n)
    changes = all(step_of(each.preprocess).lags for each in source.variables)
    sentence = WORDS[common_step(source.variables) or ("diff" if changes else None)].size
    size = say(sentence, n=source.n_rows, p=p, predictors=bool(source.target))
    unit = source.cluster.column if source.cluster and source.time else None
    unit = unit or (source.id_column if source.named_rows and not source.time else None)
    if unit and not words.says(unit, "row_number", "counter", "file_word"):
        size = say("{size}, by {unit}", size=size, unit=unit)
    if source.time and len(dates := source.time.periods) > 1:
        first, last = dates[min(dates)], dates[max(dates)]
        dated = (
            "{size}, {period:day=daily |week=weekly |month=monthly |quarter=quarterly |half="
            "half-yearly |year=yearly |other=}from {first} to {last}"
        )
        size = say(dated, size=size, period=source.conventions.period, first=first, last=last)
    return from_file(size, source)


def from_file(size: Text, data: Dataset) -> Text:
    return say("{size} ({file})", size=size, file=data.origin.name) if data.origin.paths else size
