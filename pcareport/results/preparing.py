"""What prepares a row for scoring, as a saved file holds it: its recoding, and its gaps."""

from typing import Any

import numpy as np

from pcareport.core.gaps.fillers import FactorModel, Filler, JointNormal
from pcareport.core.recoding import Recoding
from pcareport.results.model_file import Fields


def filler_fields(filler: Filler) -> dict[str, Any]:
    frame = {"center": filler.center, "scale": filler.scale}
    frame |= {} if filler.bounds is None else {"bounds": filler.bounds}
    if isinstance(filler, FactorModel):
        return frame | {"loadings": filler.loadings, "noise": filler.noise}
    assert isinstance(filler, JointNormal)
    return frame | {"covariance": filler.covariance}


def filler_of(fields: Fields, p: int) -> Filler:
    frame = fields.numbers("center", p), fields.numbers("scale", p, positive=True)
    bounds = fields.numbers("bounds", 2, p) if "bounds" in fields.found else None
    if "covariance" in fields.found:
        return JointNormal(*frame, fields.numbers("covariance", p, p), bounds=bounds)
    loadings, noise = fields.numbers("loadings", p, None), fields.numbers("noise", p, positive=True)
    return FactorModel(*frame, loadings, noise, bounds=bounds)


def recoding_fields(recoding: Recoding | None) -> dict[str, Any]:
    if recoding is None:
        return {}
    pairs = zip(recoding.values, recoding.scores, strict=True)
    return {"recoding": [{"values": values, "scores": scores} for values, scores in pairs]}


def recoding_of(fields: Fields, p: int) -> Recoding | None:
    if "recoding" not in fields.found:
        return None
    parts = fields.parts("recoding", p)
    values = tuple(part.numbers("values", None) for part in parts)
    fields.require("recoding", len(parts) == p and all((np.diff(x) > 0).all() for x in values))
    scores = (part.numbers("scores", len(x)) for part, x in zip(parts, values, strict=True))
    return Recoding(values, tuple(scores))
