"""A document in each format. A renderer, with its libraries, is imported when it is needed."""

from typing import TYPE_CHECKING, Literal

from pcareport.document.nodes import Figure

if TYPE_CHECKING:
    from pcareport.render.figures import Image


class Images:
    """A document's figures as files, each drawn at most once for each kind of file."""

    def __init__(self) -> None:
        self._exported: dict[tuple[str, str], Image] = {}

    def get(self, figure: Figure, kind: Literal["svg", "pdf", "png"]) -> "Image":
        from pcareport.render.figures import export

        if (figure.id, kind) not in self._exported:
            self._exported[figure.id, kind] = export(figure, kind)
        return self._exported[figure.id, kind]
