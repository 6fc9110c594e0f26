"""What a kind of model provides, in order to be saved, loaded and given new rows."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any, ClassVar

from pcareport import output
from pcareport.document.nodes import Sheet
from pcareport.results import model_file
from pcareport.results.schema import Schema


class Savable(ABC):
    """A fitted model without its data, as `load` returns it.

    A method's result derives from it, and works out its attributes when they are first used. mypy
    takes such a `cached_property` for a read-only one.
    """

    _kind: ClassVar[str]  # its name in the file
    _schema: Schema

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """What the file holds besides the schema."""

    @abstractmethod
    def _scored(self, new: Any, options: dict[str, Any]) -> Sheet:
        """What `pcareport score` writes. Its rows are made as they are written."""

    def to_json(self) -> bytes:
        """What `save` writes.

        Returns
        -------
        bytes
            JSON, in UTF-8.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> b"pcareport-model" in pca(demo.enterprises()).to_json()
        True
        """
        return model_file.encode(self._kind, self._schema.fields() | self._fields())

    def save(self, path: output.PathLike) -> None:
        """Write the model as JSON, for `load` and `pcareport score`. It holds no rows of data.

        Parameters
        ----------
        path : str or path
            It ends in .json.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> pca(demo.enterprises()).save("model.json")
        """
        path = Path(path).expanduser()
        output.check_model(path, self._schema.inputs)
        output.write({path: self.to_json()}, self._schema.inputs)
