"""`load`, and scoring a table on a saved model."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pcareport.core.scorer import Scorer
from pcareport.document.nodes import Sheet
from pcareport.inputs import tell
from pcareport.methods.pca.model import PCAModel
from pcareport.methods.regression.model import PCRModel
from pcareport.options.data import DataOptions
from pcareport.output import PathLike
from pcareport.results import model_file
from pcareport.saved import scores


def load(path: PathLike) -> PCAModel | PCRModel:
    """Read a model that `save` wrote. It scores or predicts new rows.

    Parameters
    ----------
    path : str or path
        A file from `save` or `--save-model`, of this or any earlier release.

    Returns
    -------
    PCAModel or PCRModel
        Whichever was saved.

    Examples
    --------
    >>> from pcareport import demo, load, pca
    >>> pca(demo.enterprises(), keep=2).save("model.json")
    >>> load("model.json")
    <PCAModel: 2 components of 8 variables>
    """
    model = model_file.read(Path(path).expanduser())
    return PCAModel(model) if isinstance(model, Scorer) else PCRModel(model)


def scored(path: Path, table: str, options: Mapping[str, Any]) -> Sheet:
    """The rows of a table with their scores or predictions, made as they are written."""
    model, chosen = model_file.read(path), DataOptions(**options)
    if isinstance(model, Scorer):
        data = model.require_reading().new_rows(table, model.variables, options=chosen)
        sheet = scores.of_components(data, model)
    else:
        design = model.design
        data = design.reading.new_rows(table, design.variables, design.controls, chosen)
        sheet = scores.of_equation(data, model)
    tell(data.notes)
    return sheet
