"""A document in each format. A renderer, with its libraries, is imported when it is needed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from pcareport.document.nodes import Figure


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
