import shutil

import pytest

from pcareport.render.html import fragment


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
