"""What a kind of model provides, in order to be saved, loaded and given new rows."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Self

from pcareport import output
from pcareport.document.nodes import Sheet
from pcareport.results import model_file
from pcareport.results.model_file import Fields
from pcareport.results.schema import Schema


class Savable(ABC):
    """A fitted model. Its result, and what `load` returns, share one subclass."""

    _kind: ClassVar[str]  # its name in the file

    @property
    @abstractmethod
    def _schema(self) -> Schema: ...

    @abstractmethod
    def _fields(self) -> dict[str, Any]:
        """What the file holds besides the schema."""

    @abstractmethod
    def _scored(self, new: Any, options: dict[str, Any]) -> Sheet:
        """What `pcareport score` writes. Its rows are made as they are written."""

    @property
    def _inputs(self) -> tuple[Path, ...]:
        return ()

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
        output.check_model(path, self._inputs)
        output.write({path: self.to_json()}, self._inputs)


@dataclass(frozen=True, repr=False, eq=False)
class Loaded(Savable):
    """A model without its data. `saved.load` lists the kinds."""

    _saved_schema: Schema

    @property
    def _schema(self) -> Schema:
        return self._saved_schema

    @classmethod
    @abstractmethod
    def _from_fields(cls, schema: Schema, fields: Fields) -> Self: ...
