"""`load`."""

from pathlib import Path
from typing import TypeAlias, get_args

from pcareport.methods.pca.model import PCAModel
from pcareport.methods.ranking.model import IndexModel
from pcareport.methods.regression.model import PCRModel
from pcareport.methods.typology.model import TypologyModel
from pcareport.output import PathLike
from pcareport.results import model_file
from pcareport.results.schema import Schema
from pcareport.saved import migrations

Model: TypeAlias = PCAModel | PCRModel | IndexModel | TypologyModel  # every kind
_KINDS = {each._kind: each for each in get_args(Model)}


def load(path: PathLike) -> Model:
    """Read a model that `save` wrote. It scores or predicts new rows.

    Parameters
    ----------
    path : str or path
        A file from `save` or `--save-model`, of this or any earlier release.

    Returns
    -------
    PCAModel, PCRModel, IndexModel or TypologyModel
        Whichever was saved.

    Examples
    --------
    >>> from pcareport import demo, load, pca
    >>> pca(demo.enterprises(), keep=2).save("model.json")
    >>> load("model.json")
    <PCAModel: 2 components of 8 variables>
    """
    fields = model_file.read(Path(path).expanduser())
    fields.require("kind", (kind := fields.get("kind", str)) in _KINDS)
    fields = migrations.current(fields)
    return _KINDS[kind]._from_fields(Schema.from_fields(fields), fields)
