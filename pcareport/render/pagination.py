"""Close the gaps that WeasyPrint leaves where a figure or table does not fit the rest of a page.

CSS cannot float a figure to the next page. So the pages are laid out, the first large gap is
mended in the markup, and they are laid out again. Lengths are in CSS pixels.
"""

from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

LARGEST_GAP = 0.36  # of a page; a smaller one is not worth the time of another layout
MOST_LAYOUTS = 4
SMALLEST_SCALE, SMALLEST_SCALE_AT_NEED = 0.8, 0.65
SPACE_ABOVE = 24  # a block's top margin, at most
SMALL_OVERRUN = 0.1  # of a page
TIGHTER = "font-size:.94em;line-height:1.27"
HEADINGS = ("h2", "h3", "h4")


class _Block(NamedTuple):
    """The part of a heading, paragraph, table or figure that is on one page."""

    box: Any
    section: Element
    chapter: Element  # the outermost section
    bottom: float  # from the top of the page's text

    @property
    def element(self) -> Element:
        return self.box.element


class _Page(NamedTuple):
    blocks: list[_Block]
    height: float

    @property
    def gap(self) -> float:
        return self.height - self.blocks[-1].bottom


def lay_out(html: Any) -> Any:
    """A `weasyprint.HTML` as a `weasyprint.Document`."""
    from weasyprint.text.fonts import FontConfiguration

    fonts = FontConfiguration()
    document = html.render(fonts)
    for _ in range(MOST_LAYOUTS - 1):
        if not _mend([_measured(page._page_box) for page in document.pages]):
            break
        html.wrapper_element = html.wrapper_element.from_html_root(html.etree_element)
        document = html.render(fonts)
    return document


def _measured(page: Any) -> _Page:
    def within(box: Any, sections: tuple[Element, ...]) -> Iterator[_Block]:
        for child in getattr(box, "children", ()):
            if child.element_tag == "section" and child.element not in sections:
                yield from within(child, (*sections, child.element))
            elif sections:
                bottom = child.border_box_y() + child.border_height() - page.content_box_y()
                yield _Block(child, sections[-1], sections[0], bottom)
            else:
                yield from within(child, ())

    return _Page(list(within(page, ())), page.height)


def _mend(pages: list[_Page]) -> bool:
    """Whether anything was changed. Only one thing is, since all that follows it will move."""
    pages = [page for page in pages if page.blocks]
    for number, (page, following) in enumerate(pairwise(pages)):
        chapter = page.blocks[-1].chapter
        if _has_class(chapter, "opening") and following.blocks[0].chapter is not chapter:
            # An opening that cannot be held to the first page lets the next section run on.
            if number == 1 and _tighten(chapter, pages[0], page):
                return True
            if number and _restyle(chapter, "break-after:auto"):
                return True
        elif page.gap > LARGEST_GAP * page.height and _fill(page, pages[number + 1 :]):
            return True
    # A few lines should not have the last page to themselves.
    return len(pages) > 1 and _tighten(pages[-1].blocks[0].chapter, pages[-2], pages[-1])


def _tighten(chapter: Element, page: _Page, following: _Page) -> bool:
    """Set a chapter that just runs over onto the following page in slightly smaller type."""
    overrun = following.blocks[-1].bottom - page.gap
    return overrun < SMALL_OVERRUN * page.height and _restyle(chapter, TIGHTER)


def _fill(page: _Page, later: list[_Page]) -> bool:
    blocks = [block for each in later for block in each.blocks]
    headings = list(takewhile(lambda block: block.element.tag in HEADINGS, blocks))
    if len(headings) == len(blocks):
        return False
    misfit, *rest = blocks[len(headings) :]
    if _has_class(misfit.element, "short"):
        return _restyle(misfit.element, "break-inside:auto")
    if misfit.element.tag != "figure":
        return False
    excess = misfit.bottom + SPACE_ABOVE - page.gap
    return (
        _shrink(misfit, excess, SMALLEST_SCALE)
        or _put_off(misfit, rest, page.gap)
        or _shrink(misfit, excess, SMALLEST_SCALE_AT_NEED)
    )


def _shrink(figure: _Block, excess: float, smallest: float) -> bool:
    image = next((box for box in figure.box.descendants() if hasattr(box, "replacement")), None)
    if image is None or image.element.get("style"):
        return False
    scale = 1 - excess / image.height
    size = f"width:{scale * image.width:.1f}px;height:{scale * image.height:.1f}px"
    return smallest <= scale < 1 and _restyle(image.element, size)


def _put_off(figure: _Block, rest: list[_Block], gap: float) -> bool:
    """Let the text after the figure fill the gap. Figures keep their order."""
    last = None
    for block in rest:
        gap -= block.box.margin_height()
        same_role = block.chapter.get("class") == figure.chapter.get("class")
        if block.element.tag == "figure" or not same_role:
            break
        if gap < 0 and _has_class(block.element, "short"):
            break
        if block.element.tag not in HEADINGS:
            last = block
            if gap < 0:
                break
    if last is None:
        return False
    figure.section.remove(figure.element)
    last.section.insert(list(last.section).index(last.element) + 1, figure.element)
    return True


def _restyle(element: Element, style: str) -> bool:
    """Whether the style is new to the element."""
    before = element.get("style", "")
    element.set("style", f"{before};{style}")
    return style not in before


def _has_class(element: Element, name: str) -> bool:
    return name in element.get("class", "").split()
