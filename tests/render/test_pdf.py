import dataclasses
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest
from pypdf import PdfReader

from pcareport.document import charts
from pcareport.document.nodes import Document, Layout, Listing, Section
from pcareport.document.numbers import fixed
from pcareport.document.text import say
from pcareport.render.pdf import find_engine

# Runs a script in which no library whose name has "pango" in it can be loaded.
WITHOUT_PANGO = """
import ctypes.util, pickle, sys, cffi
ctypes.util.find_library = lambda name: None
dlopen = cffi.FFI.dlopen
cffi.FFI.dlopen = lambda ffi, name, *rest: dlopen(ffi, name.replace("pango", "absent"), *rest)
from pcareport import output
from pcareport.report import Report
"""


@pytest.fixture
def weasyprint():
    if find_engine() != "weasyprint":
        pytest.skip("Pango is not installed")


@pytest.fixture(params=["weasyprint", "plutoprint"])
def engine(request, monkeypatch):
    if request.param == "weasyprint":
        request.getfixturevalue("weasyprint")
    pytest.importorskip(request.param)
    monkeypatch.setattr("pcareport.render.pdf.find_engine", lambda: request.param)


@pytest.fixture
def printed(make, tmp_path, weasyprint):
    def read(document):
        make.report(document).save(tmp_path / "r.pdf")
        return PdfReader(tmp_path / "r.pdf")

    return read


@pytest.fixture
def words(run, tmp_path):
    """For each page of the last PDF, its words with their right and bottom edges."""

    def read():
        pages = run("pdftotext", "-bbox", tmp_path / "r.pdf", "-").split("<page ")[1:]
        found = (re.findall(r'xMax="(.*?)" yMax="(.*?)">(.*?)<', page) for page in pages)
        return [[(text, float(x), float(y)) for x, y, text in page] for page in found]

    return read


def texts(pdf):
    return [" ".join(page.extract_text().split()) for page in pdf.pages]


def without_pango(script, **options):
    command = [sys.executable, "-c", WITHOUT_PANGO + script]
    return subprocess.run(command, capture_output=True, **options)


def test_the_pdf_is_navigable_and_tagged(sample, printed, caplog):
    pdf = printed(sample.document)
    assert caplog.messages == []
    pages = texts(pdf)
    assert "Findings" in pages[0]
    assert pages[1].startswith("1 The data")
    assert all(page.endswith(f"Machine builders, 2025 {i}") for i, page in enumerate(pages[1:], 2))
    assert sum("Variable PC1 PC2 PC3" in page for page in pages) >= 2
    assert "Table 4 (continued)" in " ".join(pages)
    assert [entry.title for entry in pdf.outline[:2]] == ["Findings", "1 The data"]
    links = [link.get_object()["/Dest"] for link in pdf.pages[0]["/Annots"]]
    assert links == ["eigenvalues", "data", "first"]
    assert set(links) <= pdf.named_destinations.keys()
    assert (pdf.metadata.title, pdf.metadata.author) == (
        "Machine builders, 2025",
        "Research Department",
    )

    def alternatives(node):
        if isinstance(node := node.get_object(), dict):
            yield node.get("/Alt")
            yield from alternatives(node.get("/K", pdf.root_object["/Lang"]))
        elif isinstance(node, list):
            yield from (alt for child in node for alt in alternatives(child))

    assert "Bars of first." in alternatives(pdf.root_object["/StructTreeRoot"])


def test_names_print_as_typed_and_nothing_is_clipped(make, printed, words):
    document = make.awkward(("x" * 200, *make.names))
    pdf = printed(dataclasses.replace(document, layout=Layout("Letter")))
    assert list(pdf.pages[0].mediabox) == [0, 0, 612, 792]
    assert all(" ".join(texts(pdf)).count(name) >= 3 for name in make.names)
    assert " ".join(texts(pdf)).count("x") >= 600
    assert max(right for page in words() for _, right, _ in page) < 612 - 78


@pytest.mark.parametrize("after", ["text", "figure"])
def test_a_figure_that_does_not_fit_leaves_no_large_gap(make, printed, words, after):
    cloud = charts.Scatter(charts.Axis("x"), charts.Axis("y"), np.eye(2), equal_scales=True)
    tall = dataclasses.replace(make.figure("tall"), panels=(cloud,) * 4)
    rest = [make.prose()] * 12 if after == "text" else [make.figure("next"), make.prose()]
    pdf = printed(make.document(*[make.prose()] * 5, tall, *rest))
    assert max(bottom for _, _, bottom in words()[0] if bottom < 785) > 550
    assert " ".join(texts(pdf)).count("Figure 1.") == 1


@pytest.mark.parametrize(("paragraphs", "rows"), [(11, 20), (12, 20), (13, 20), (10, 12)])
def test_no_heading_or_caption_is_stranded(make, tmp_path, engine, paragraphs, rows):
    table = make.table("t", ["Row", "x"], [[f"row{i}", fixed(i)] for i in range(rows)])
    part = Section("part", say("Heading"), (table, *[make.prose()] * 3))
    make.report(make.document(*[make.prose()] * paragraphs, part)).save(tmp_path / "r.pdf")
    (page,) = (page for page in texts(PdfReader(tmp_path / "r.pdf")) if "Heading" in page)
    assert "Table 1." in page
    assert "row1 " in page


@pytest.mark.parametrize(("paragraphs", "on_page_two"), [(14, False), (18, True)])
def test_an_opening_that_runs_over_leaves_no_blank_page(make, printed, paragraphs, on_page_two):
    opening = Section("a", say("Findings"), (make.prose(),) * paragraphs, "opening")
    body = Section("b", say("Next"), (make.prose(),) * 4)
    _, second = texts(printed(Document(say("Title"), (opening, body))))
    assert "1 Next" in second
    assert second.startswith("1 Next") != on_page_two


def test_a_template_cannot_make_an_engine_read_a_file(make, tmp_path, engine):
    (sheet := tmp_path / "other.css").write_text('h1::after { content: "FETCHED" }')
    link = f'<link rel="stylesheet" href="{sheet.as_uri()}">'
    (tmp_path / "body.html.j2").write_text(f"{link}<h1>Title</h1>")
    make.report(make.document(layout=Layout(templates=tmp_path))).save(tmp_path / "r.pdf")
    assert texts(PdfReader(tmp_path / "r.pdf")) == ["Title 1"]


def test_plutoprint_stands_in_where_pango_is_absent(sample, tmp_path):
    pytest.importorskip("plutoprint")
    document = pickle.dumps(dataclasses.replace(sample.document, sheets=()))
    script = "Report(pickle.load(sys.stdin.buffer), dict).save('a.pdf', 'b.pdf')"
    done = without_pango(script, input=document, cwd=tmp_path)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    pdf = PdfReader(tmp_path / "a.pdf")
    assert "PlutoBook" in pdf.metadata.creator
    assert pdf.metadata.creation_date.year == 2000
    assert pdf.pages[0].mediabox.width == pytest.approx(595, abs=1)
    assert "The data" in texts(pdf)[1]
    assert "Firm 59" in " ".join(texts(pdf))
    assert (tmp_path / "a.pdf").read_bytes() == (tmp_path / "b.pdf").read_bytes()


def test_with_neither_engine_the_check_says_what_to_install(tmp_path):
    script = "sys.modules['plutoprint'] = None; output.check(['r.html']); output.check(['r.pdf'])"
    done = without_pango(script, cwd=tmp_path, text=True)
    assert done.stdout == ""
    assert re.search(r"InputError: .*pip install plutoprint.*\.html", done.stderr)


@pytest.mark.parametrize("subsetter", ["harfbuzz", "fontTools"])
def test_the_bytes_do_not_depend_on_the_time(make, weasyprint, monkeypatch, subsetter):
    if subsetter == "fontTools":
        monkeypatch.setattr("weasyprint.pdf.fonts.harfbuzz_subset", None)
    report, files = make.report(make.awkward(("a", "Việt", "b", "c", "d"))), []
    for seconds in ("1000000000", "1700000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", seconds)  # the clock that fontTools reads
        files.append(report.files("r.pdf"))
    assert files[0] == files[1]


def test_the_users_process_is_left_alone(tmp_path, weasyprint):
    script = """
import ctypes.util, gc, os, sys, matplotlib, numpy, pcareport

def state():
    return gc.isenabled(), gc.get_threshold(), ctypes.util.find_library, dict(os.environ)

report = pcareport.pca(numpy.random.default_rng(0).normal(size=(30, 3))).report(sections="meaning")
before, settings, seen = state(), matplotlib.rcParams.copy(), []
sys.addaudithook(lambda event, _: event in ("import", "open") and seen.append(state()))
report.save("r.pdf")
assert seen and all(each == before for each in seen)
assert dict.__eq__(matplotlib.rcParams, settings)
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)


def test_a_few_lines_do_not_have_the_last_page_to_themselves(make, printed):
    assert len(printed(make.document(*[make.prose()] * 14)).pages) == 1


@pytest.mark.parametrize("length", range(53, 57))
def test_a_listing_takes_at_least_three_lines_over_a_page_break(make, printed, length):
    listing = Listing((say("+ term"),) * length)
    pages = printed(make.document(make.prose(), listing, *[make.prose()] * 6)).pages
    counts = [page.extract_text().count("term") for page in pages]
    assert sum(counts) == length
    assert not {1, 2} & set(counts)
