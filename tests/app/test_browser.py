"""The app in Chromium, as a user drives it."""

import base64
import io
import re
import shlex
import shutil

import numpy as np
import polars as pl
import pypdf
import pytest

from pcareport import demo
from pcareport.cli import main
from tests.golden_forms import has_pango

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

DROP = """([name, content]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([Uint8Array.from(atob(content), c => c.charCodeAt(0))], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser, address):
    """It may ask nothing of any other place, and its script may not fail."""
    context, faults = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: faults.append(error.error))
    context.on("request", lambda asked: asked.url.startswith(address) or faults.append(asked.url))
    page = context.new_page()
    page.goto(address)
    yield page
    context.close()
    assert faults == []


def drop(page, name, content):
    page.evaluate(DROP, [name, base64.b64encode(content).decode()])


def shows(page, words):
    """The preview, once it is that of the latest edit."""
    report = page.frame_locator("#preview:not(.stale) iframe:only-child").locator("body")
    expect(report).to_contain_text(words)


def enter(page, control, text):
    page.fill(control, text)
    page.press(control, "Enter")


def open_briefly(page, workbook):
    """The whole report appears by itself. To save time, the rest of a test has only its start."""
    drop(page, workbook.name, workbook.read_bytes())
    shows(page, "How to reproduce it")
    page.click("#more-report-summary")
    enter(page, "#option-sections", "findings")
    expect(page.locator("#more-report-summary")).to_contain_text("1 set")
    shows(page, "Findings")


def role(page, column):
    return page.locator("#columns").get_by_label(column, exact=True)


def download(page, extension):
    with page.expect_download() as started:
        page.click(f"#download-{extension}")
    return started.value.suggested_filename, started.value.path().read_bytes()


@pytest.mark.skipif(not has_pango(), reason="Pango is absent")
@pytest.mark.parametrize(
    ("tab", "column", "its_role", "words"),
    [
        ("PCA", "profit", "Supplementary", "7 variables"),
        ("Regression", "profit", "Target", "regression of profit"),
        ("Ranking", "margin", "Variable: more is better", "ranks first"),
        ("Typology", "region", "Group to compare", "natural classes"),
    ],
)
def test_from_a_dropped_workbook_to_a_pdf(page, workbook, tab, column, its_role, words):
    open_briefly(page, workbook)
    page.locator(".tab", has_text=tab).click()
    page.wait_for_selector("#words:empty", state="attached")
    role(page, column).select_option(label=its_role)
    shows(page, words)
    name, content = download(page, "pdf")
    text = " ".join(each.extract_text() for each in pypdf.PdfReader(io.BytesIO(content)).pages)
    assert name.startswith("Our firms-") and words in " ".join(text.split())


def test_a_refusal_stands_at_the_control_that_settles_it(page):
    table = demo.enterprises(n=20).write_csv().replace(",North,", ",North,x", 1)
    drop(page, "typo.csv", table.encode())
    expect(page.locator(".column", has_text="productivity").locator("#refusal")).to_be_visible()
    expect(page.locator("#download-pdf")).to_be_disabled()
    role(page, "productivity").select_option(label="Left out")
    shows(page, "7 variables")
    expect(page.locator(".column", has_text="region")).to_contain_text("holds text or categories")

    enter(page, "#option-keep", "plenty")
    expect(page.locator("#option-keep + #refusal")).to_contain_text("keep must be")
    expect(page.locator("#option-keep")).to_have_value("plenty")
    drop(page, "empty.xlsx", b"")
    expect(page.locator(".file + #refusal")).to_contain_text("empty")


def test_names_reloads_tabs_and_the_toml_file(page, workbook, tmp_path, monkeypatch):
    name = "<img src=x> & Co"
    open_briefly(page, workbook)
    enter(page, "#name-PC1", name)
    page.keyboard.press("Shift+Tab")
    page.keyboard.press("Space")  # on the switch, before the work on the name is done
    shows(page, f"PC1: {name}")
    expect(page.locator(".card").first.locator("tr").first).to_contain_text("unit_cost")
    expect(page.locator("#reverse-PC1")).to_be_focused()

    other = page.context.new_page()
    other.goto(page.url)
    other.click("#more-data-summary")
    enter(other, "#option-exclude", "productivity, margin, profit")
    shows(other, f"PC2: {name}")  # size now comes first
    other.close()
    page.reload()
    shows(page, f"PC1: {name}")
    expect(page.locator("#name-PC1")).to_have_value(name)
    assert not page.locator("img").count()

    monkeypatch.chdir(tmp_path)
    shutil.copy(workbook, ".")
    (config, options), (output, report) = download(page, "toml"), download(page, "html")
    (tmp_path / config).write_bytes(options)
    assert main([*shlex.split(page.inner_text("#command"))[1:-1], output]) == 0
    assert (tmp_path / output).read_bytes() == report

    enter(page, "#name-PC1", "Another")
    shows(page, "PC1: Another")
    drop(page, config, options)
    shows(page, f"PC1: {name}")
    drop(page, "next year.csv", demo.enterprises(n=70).write_csv().encode())
    shows(page, re.compile(f"70 observations.*PC1: {name}", re.S))


def test_long_work_can_be_cancelled_and_the_app_goes_on_to_other_tables(page, address):
    wide = pl.DataFrame(np.random.default_rng(0).integers(99, size=(1500, 1500))).write_csv()
    page.set_input_files(
        "#table", {"name": "a.csv", "mimeType": "text/csv", "buffer": wide.encode()}
    )
    expect(page.locator("#progress")).to_be_visible()
    page.click("#cancel")
    expect(page.locator("#again")).to_be_visible()
    assert not page.locator("iframe").count()
    page.goto(address)
    page.click("#example")
    shows(page, demo.TITLE)
    drop(page, "other.csv", b"wages,prices\n1,2\n2,5\n4,4\n7,9\n")
    shows(page, "4 observations of 2 variables")
    expect(page.locator("#option-title")).to_have_value("")
