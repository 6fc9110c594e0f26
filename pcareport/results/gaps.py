"""The model that fills gaps, as a saved file holds it."""

from typing import Any

from pcareport.core.gaps.fillers import FactorModel, Filler, JointNormal
from pcareport.results.model_file import Fields


def filler_fields(filler: Filler) -> dict[str, Any]:
    frame = {"center": filler.center, "scale": filler.scale}
    if isinstance(filler, FactorModel):
        return frame | {"loadings": filler.loadings, "noise": filler.noise}
    assert isinstance(filler, JointNormal)
    return frame | {"covariance": filler.covariance}


def filler_of(fields: Fields, p: int) -> Filler:
    frame = fields.numbers("center", p), fields.numbers("scale", p, positive=True)
    if "covariance" in fields.found:
        return JointNormal(*frame, fields.numbers("covariance", p, p))
    loadings, noise = fields.numbers("loadings", p, None), fields.numbers("noise", p, positive=True)
    return FactorModel(*frame, loadings, noise)
