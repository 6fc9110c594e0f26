"""Loading a saved model of any kind, and bringing an earlier format up to the current one."""

from dataclasses import replace
from pathlib import Path
from typing import TypeAlias, get_args

import numpy as np

from pcareport.arrays import Floats
from pcareport.methods.pca.model import PCAModel
from pcareport.methods.ranking.model import IndexModel
from pcareport.methods.regression.model import PCRModel
from pcareport.methods.typology.model import TypologyModel
from pcareport.output import PathLike
from pcareport.results import model_file
from pcareport.results.model_file import Fields
from pcareport.results.schema import Schema, columns_of, numeric, numeric_terms

Model: TypeAlias = PCAModel | PCRModel | IndexModel | TypologyModel  # every kind
_KINDS = {each._kind: each for each in get_args(Model)}
REACH = 4  # standard deviations from the mean to the extremes that are presumed for version 1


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
    for migrate in _MIGRATIONS[fields.get("version", int) - 1 :]:
        fields = migrate(fields)
    return _KINDS[kind]._from_fields(Schema.from_fields(fields), fields)


def _from_version_1(old: Fields) -> Fields:
    keys = {key: old.text(key) for key in ("id", "time", "cluster")}
    reading = {
        "options": {**keys, "missing_values": old.texts("missing_values")},
        "dialect": {"encoding": "utf-8", "separator": None, "decimal": None},
        "units": None,
        "frequency": None,
        "across": False,
    }
    added: dict[str, object] = {"version": 2, "reading": reading}
    if old.get("kind", str) == "pca":
        added["controls"] = []
    else:
        controls = [part.found | {"absorbed": False} for part in old.parts("controls", 0)]
        errors = None if old.is_null("errors") else old.get("errors", dict) | {"spread": None}
        added |= {"controls": controls, "errors": errors, "effects": []}
    new = replace(old, found=old.found | added)
    return replace(new, found=new.found | {"magnitudes": _magnitudes(new)})


def _magnitudes(fields: Fields) -> dict[str, list[float]] | None:
    """Presumed from the means and standard deviations, since version 1 kept none."""
    columns = columns_of(fields)
    terms, steps = numeric_terms(*columns), np.array([v.preprocess for v in numeric(*columns)])
    with np.errstate(all="ignore"):
        if (sd := _deviations(fields, len(terms))) is None:
            return None
        mean, sd = fields.numbers("center", len(terms))[terms], sd[terms]
        # A column that may be skewed, or may cross zero, has no least value to presume.
        least = np.where(sd < abs(mean), np.maximum(abs(mean) - REACH * sd, abs(mean) / 10), 0)
        plain = [least, np.hypot(mean, sd), abs(mean) + REACH * sd]
        sizes = np.where(steps == "log", np.exp(mean + np.outer([-REACH, 0, REACH], sd)), plain)
        sizes[:, (steps == "logdiff") | ~(sizes < 1e300).all(axis=0)] = 0
    return dict(zip(("least", "typical", "greatest"), sizes.tolist(), strict=True))


def _deviations(fields: Fields, terms: int) -> Floats | None:
    if fields.get("kind", str) == "pca":
        return fields.numbers("scale", terms) * fields.numbers("spread", terms)
    if fields.is_null("errors"):
        return None
    # Roughly: the mean's standard error is σ/√n, and a slope's is that over its column's deviation.
    root = fields.part("errors").numbers("covariance_root", None, terms + 1)
    errors = np.linalg.norm(root, axis=0)
    return errors[0] / errors[1:]


_MIGRATIONS = [_from_version_1]  # each takes a file one version on
