"""A made-up but realistic document, and helpers that read what the renderers write."""

import shutil
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from pcareport.document import charts
from pcareport.document.nodes import (
    Bullets,
    Column,
    Document,
    Figure,
    Listing,
    Paragraph,
    Section,
    Sheet,
    Table,
)
from pcareport.document.numbers import count, fixed, pvalue, share, significant
from pcareport.document.text import Code, See, Strong, as_text, say
from pcareport.report import Report

VARIABLES = (
    "Labour productivity",
    "Operating margin",
    "Total assets",
    "Unit cost",
    "Employees",
    "Return on capital",
    "Floor space",
    "Export share",
)
AWKWARD = (
    "=1+1",
    "Łoś Żuraw",
    "Численность",
    "Ελλάδα",
    "R&D <b>per</b> worker",
    "{{ margin }} 100%",
    "$ per $ of_sales",
    r"\input{x} #1 ~a^b",
    "[1] a--b 'c' \"d\" `e`",
    "*star* </style>",
)
PROSE = (
    "The variables are correlated enough for a few components to summarize them, and the "
    "conclusion is the same whether or not the data are taken to be normal. Each component is a "
    "weighted sum of the standardized variables, and is uncorrelated with the others"
)


def make_table(id, headers, rows, caption="A table", **others):
    columns = tuple(h if isinstance(h, Column) else Column(as_text(h)) for h in headers)
    cells = tuple(tuple(as_text(c) if isinstance(c, str) else c for c in row) for row in rows)
    return Table(id, as_text(caption), columns, cells, **others)


def make_figure(id, labels=VARIABLES):
    values = np.linspace(0.9, -0.6, len(labels))
    bars = charts.Bars(tuple(labels), values, charts.Axis("Loading"))
    return Figure(id, say("Loadings of the component"), f"Bars of {id}.", (bars,), say("A note."))


def make_document(*blocks, title="A report", **others):
    return Document(as_text(title), (Section("only", say("Results"), blocks),), **others)


def prose(target="nowhere"):
    return Paragraph(say(PROSE + "{see}.", see=See(target)))


def make_sample():
    random = np.random.default_rng(0)
    firms = [f"Firm {i:02}" for i in range(60)]
    scores = random.normal(size=(60, 3))

    def matrix(id, rows, columns, **others):
        values = random.uniform(-1, 1, (len(rows), len(columns)))
        cells = [
            [name, *(replace(fixed(v), style="strong") if abs(v) > 0.7 else fixed(v) for v in line)]
            for name, line in zip(rows, values, strict=True)
        ]
        return make_table(id, ["Variable", *columns], cells, f"The {id}", **others)

    wordy = "Labour productivity, operating margin and return on capital; against unit cost"
    components = make_table(
        "components",
        ["Component", "Share", "Led by", "Highest", "Lowest"],
        [
            [name, share(part), wordy, "Firm 01, Firm 17, Firm 44", "Firm 09, Firm 23, Firm 58"]
            for name, part in [("Production efficiency", 0.48), ("Size of resources", 0.094)]
        ]
        + [["Together", share(0.574), None, None, None]],
        "The components that were kept",
        note=say("Shares are of the total variance{see}.", see=See("eigenvalues")),
        footer_rows=1,
    )
    sizes = [12345.678, 0.012345, -3.5, 1e7, 250, 42.42, 1.5e-9, float("nan")]
    statistics = make_table(
        "statistics",
        ["Variable", "Rows", "Mean", "Standard deviation", "p-value", "Verdict"],
        [
            [
                name,
                count(1200),
                significant(x),
                replace(significant(abs(x) / 3), style="parentheses"),
                *test,
            ]
            for name, x, test in zip(
                VARIABLES, sizes, [(pvalue(0), "Rejected"), (pvalue(0.2), "Kept")] * 4, strict=True
            )
        ],
        "Descriptive statistics",
    )
    bounds = [
        Column(say(end), say(form))
        for form in ("Robust interval", "Textbook interval")
        for end in ("Lower", "Upper")
    ]
    eigenvalues = make_table(
        "eigenvalues",
        ["Component", "Eigenvalue", *bounds],
        [[f"PC{i}", *(fixed(x / i) for x in (12, 9, 15, 10, 14))] for i in range(1, 9)],
        "Eigenvalues, with 95% intervals",
    )
    findings = (
        Paragraph(
            say("{n} hold most of the variation. " + PROSE + ".", n=Strong(say("Two components"))),
            "lead",
        ),
        components,
        make_figure("overview", VARIABLES[:4]),
        Bullets((say("The data suit the method{see}.", see=See("data")), prose("first").text)),
        Paragraph(say("One firm drives PC2. Try {code}.", code=Code("--exclude-rows")), "caution"),
        Paragraph(as_text("The analyst agrees."), "comment"),
    )
    meanings = tuple(
        Section(f"about-{id}", say(f"The {id} component"), (prose(id), make_figure(id), prose()))
        for id in ("first", "second", "third")
    )
    appendix = (
        matrix("correlations", VARIABLES, [f"{v} {year}" for year in (1, 2) for v in VARIABLES]),
        matrix("scores", firms, ["PC1", "PC2", "PC3"], note=say("Sixty firms.")),
        Listing((say("PC1 = 0.41 × productivity"), say("    + 0.39 × margin " * 9))),
        Paragraph(say("Made with pcareport."), "small"),
    )
    return Document(
        title=say("Machine builders, 2025"),
        subtitle=say("A principal-component analysis of 60 simulated firms"),
        author="Research Department",
        date="March 2026",
        sections=(
            Section("findings", say("Findings"), findings, "opening"),
            Section("data", say("The data"), (prose("statistics"), statistics, prose())),
            Section("number", say("How many components?"), (prose(), eigenvalues)),
            Section("meaning", say("What they mean"), (prose(), *meanings)),
            Section("details", say("Detailed tables"), appendix, "appendix"),
        ),
        sheets=(
            Sheet(
                "Scores",
                ("Firm", "PC1", "PC2", "PC3"),
                (None, "fixed", "fixed", "fixed"),
                lambda: ([firms[i : i + 25], *scores[i : i + 25].T] for i in (0, 25, 50)),
            ),
        ),
    )


def make_awkward(names=AWKWARD):
    return make_document(
        *(Paragraph(as_text(name)) for name in names),
        make_table("names", ["Name", "Value"], [[name, fixed(1)] for name in names], names[4]),
        Listing(tuple(map(as_text, names))),
        make_figure("names-figure", names),
        title=names[-1],
        author=names[4],
        sheets=(Sheet("Names", (names[0],), (None,), lambda: iter([[names]])),),
    )


class Make:
    """The builders above, for test modules, which cannot import one another."""

    table = staticmethod(make_table)
    figure = staticmethod(make_figure)
    document = staticmethod(make_document)
    awkward = staticmethod(make_awkward)
    prose = staticmethod(prose)
    names = AWKWARD

    @staticmethod
    def report(document, inputs=()):
        return Report(document, dict, inputs)


@pytest.fixture(scope="session")
def make():
    return Make


@pytest.fixture(scope="session")
def sample():
    return Make.report(make_sample())


@pytest.fixture(scope="session")
def run():
    """Run an outside program and return what it prints. The test is skipped without it."""

    def run_program(program, *arguments, **options):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        done = subprocess.run([program, *arguments], capture_output=True, timeout=120, **options)
        assert done.returncode == 0, done.stdout.decode(errors="replace")[-2000:]
        return done.stdout.decode(errors="replace")

    return run_program
