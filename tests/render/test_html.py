import shutil

import numpy as np
import pytest

from pcareport.document.charts import Axis, Label, Scatter
from pcareport.document.nodes import Figure
from pcareport.document.text import say
from pcareport.render.html import MOST_SPOTS, fragment


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser):
    """Open some HTML offline. It must ask for nothing."""
    page, requests = browser.new_page(offline=True), []
    page.on("request", lambda request: requests.append(request.url))

    def opened(html, width=1000):
        page.set_viewport_size({"width": width, "height": 800})
        page.set_content(html)
        page.evaluate("document.fonts.ready")
        return page

    yield opened
    page.close()
    assert [url for url in requests if not url.startswith("data:")] == []


def test_the_page_has_its_fonts_links_and_alt_text(sample, show):
    page = show(sample.html())
    assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"] * 3
    targets = page.evaluate("[...document.links].map(link => link.hash)")
    assert len(targets) > 10
    assert all(page.locator(target).count() == 1 for target in targets)
    assert page.get_by_role("img", name="Bars of first.").count() == 1


@pytest.mark.parametrize("width", [320, 700, 1300])
def test_nothing_is_wider_than_the_window(make, sample, show, width):
    for report in (sample, make.report(make.awkward((*make.names, "x" * 200)))):
        page = show(report.html(), width)
        assert page.evaluate("document.documentElement.scrollWidth") == width


def test_decimal_points_line_up_and_numbers_never_break(sample, show):
    edges = show(sample.html()).evaluate(
        """[...document.querySelectorAll("#statistics td:nth-child(4)")].slice(0, 7).map(cell => {
            const range = new Range(), text = cell.firstChild;
            range.selectNode(text);
            const lines = range.getClientRects().length;
            range.setStart(text, 0);
            range.setEnd(text, text.data.match(/^\\D*[\\d,]+/)[0].length);
            return lines == 1 ? range.getBoundingClientRect().right : null;
        })"""
    )
    assert max(edges) - min(edges) < 1.5


def test_names_print_as_typed(make, show):
    page = show(make.report(make.awkward()).html())
    assert page.locator("tbody th").all_inner_texts() == list(make.names)
    assert page.locator("section > p").all_inner_texts() == list(make.names)
    assert page.title() == page.locator("h1").inner_text() == make.names[-1]


def test_printing_drops_the_contents(sample, show):
    page = show(sample.html())
    assert page.locator("nav").is_visible()
    page.emulate_media(media="print")
    assert not page.locator("nav").is_visible()


def test_a_notebook_keeps_its_own_styles_and_ids(make, sample, show):
    cell = '<div id="cell"><h2>a</h2><p class="note">b</p><table><tr><td>c</table></div>'
    host = "<style>.jp p { color: red }</style><body class=jp>" + cell
    styles = """[...document.querySelectorAll("body, #cell *")].map(element => {
        const style = getComputedStyle(element);
        return ["color", "font", "margin", "padding", "border"].map(name => style[name]);
    })"""
    alone = show(host).evaluate(styles)
    other = make.report(make.document(make.figure("first", ["a", "b"])))
    page = show(host + sample._repr_html_() + other._repr_html_())
    assert page.evaluate(styles) == alone
    ids = page.evaluate("[...document.querySelectorAll('[id]')].map(element => element.id)")
    assert len(ids) == len(set(ids))
    colour = "element => getComputedStyle(element).color"
    assert page.locator(".pcareport h2").first.evaluate(colour) == "rgb(31, 78, 121)"
    assert page.locator(".lead").evaluate(colour) == "rgb(26, 26, 26)"


def test_a_summary_for_a_notebook_is_light(make):
    assert len(fragment(make.document(make.prose()))) < 8000


def mapped(make, names, points=None, labels=()):
    points = np.array([(i, i % 3 - 1.25) for i in range(len(names))]) if points is None else points
    chart = Scatter(Axis("Size"), Axis("<i>Growth"), points, labels=labels, point_names=names)
    return make.report(make.document(Figure("map", say("A map"), "alt", (chart,)))).html()


@pytest.mark.parametrize("width", [360, 1000])
def test_pointing_at_a_point_shows_its_name_and_scores(make, show, width):
    page = show(mapped(make, ("Oslo", "Lima", "Suva"), labels=(Label("Suva", 2, 0.75),)), width)
    dot = page.locator("svg path[style*='stroke-linecap: round']").last.bounding_box()
    page.mouse.move(dot["x"] + dot["width"] / 2, dot["y"] + dot["height"] / 2)
    assert page.locator(".spot").inner_text() == "Suva\nSize: 2.00\n<i>Growth: 0.75"
    ring = page.locator(".spot i").bounding_box()
    for start, size in (("x", "width"), ("y", "height")):
        assert ring[start] + ring[size] / 2 == pytest.approx(dot[start] + dot[size] / 2, abs=1)
    assert page.evaluate("document.documentElement.scrollWidth") == width
    page.mouse.move(0, 0)
    assert not page.locator(".spot").is_visible()


def test_the_keyboard_reaches_every_point_and_names_stay_text(make, show):
    names = (*make.names, "</script><img src=x>", "' onclick='x", "&amp;")
    page, seen = show(mapped(make, names)), []
    for key in ("Tab", *["ArrowRight"] * (len(names) - 1)):
        page.keyboard.press(key)
        seen.append(page.locator(".spot b").inner_text())
    assert tuple(seen) == names
    assert page.locator("img, [onclick]").count() == 0
    page.keyboard.press("Escape")
    assert not page.locator(".spot").is_visible()


def test_the_box_finds_an_observation(make, show):
    page = show(mapped(make, ("West Virginia", "Virginia", "Côte d'Ivoire")))
    box, name = page.get_by_label("Find an observation"), page.locator(".spot b")
    box.fill("virginia")
    assert name.inner_text() == "Virginia"
    box.press("Enter")
    assert name.inner_text() == "West Virginia"
    box.fill("cote")
    assert name.inner_text() == "Côte d'Ivoire"
    page.emulate_media(media="print")
    assert not box.is_visible() and not name.is_visible()
    page.emulate_media(media="screen")
    box.fill("Atlantis")
    assert not name.is_visible()
    assert page.locator("output").inner_text() == "Not among the 3 named points."


def test_without_scripts_no_dead_control_shows(make, browser):
    page = browser.new_page(java_script_enabled=False)
    page.set_content(mapped(make, ("a", "b")))
    assert page.get_by_role("img", name="alt").is_visible()
    assert page.locator("input, [tabindex]").count() == 0
    page.close()


def test_a_chart_without_names_puts_no_row_into_the_page(make):
    html = mapped(make, (), np.array([(1.23, 4.56), (7.89, 0.12)]))
    assert "data-spots" not in html and "<script" not in html


def test_the_names_of_a_large_cloud_are_capped(make):
    points = np.random.default_rng(0).normal(size=(20_000, 2))
    names = tuple(f"row{i} " + "x" * 500 for i in range(len(points)))
    html = mapped(make, names, points, (Label("last", 3, 3),))
    assert html.count('["row') == MOST_SPOTS - 1
    assert '["last"' in html
    assert len(html) < 900_000
