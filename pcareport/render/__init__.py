"""A document in each format. A renderer, such as `render.pdf`, is imported on first use."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import lazy_loader

from pcareport.document.nodes import Figure

if TYPE_CHECKING:
    from pcareport.render import excel, exports, figures, html, latex, latex_tables, pdf, word

__all__ = ["excel", "exports", "figures", "html", "latex", "latex_tables", "pdf", "word"]
__getattr__ = lazy_loader.attach(__name__, __all__)[0]


class Spot(NamedTuple):
    """A named point, and where it is drawn: in shares of the figure, from the top left."""

    name: str
    across: float
    down: float
    values: tuple[float, float]
    axes: tuple[str, str]  # what the values are


@dataclass(frozen=True)
class Image:
    data: bytes
    width: float  # inches
    height: float
    spots: tuple[Spot, ...] = ()  # the points that have a name


@dataclass
class Images:
    """A document's figures as files, each drawn at most once for each kind of file."""

    drawn_elsewhere: Callable[[], dict[tuple[str, str], Image]] = dict

    @cached_property
    def _exported(self) -> dict[tuple[str, str], Image]:
        return self.drawn_elsewhere()

    def get(self, figure: Figure, kind: Literal["svg", "pdf", "png"]) -> Image:
        if (figure.id, kind) not in self._exported:
            from pcareport.render.figures import export

            self._exported[figure.id, kind] = export(figure, kind)
        return self._exported[figure.id, kind]
