"""Saved models: plain, versioned JSON.

Every key is spelled out here, so that renaming a field elsewhere cannot change the format.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pcareport import output
from pcareport.arrays import Floats
from pcareport.core.components import Components
from pcareport.core.gaps import Filler
from pcareport.core.scorer import Scorer
from pcareport.data.model import Control, Variable
from pcareport.data.reading import Reading
from pcareport.errors import InputError
from pcareport.methods.regression.fit.design import Design
from pcareport.methods.regression.fit.equation import Equation
from pcareport.render.exports import as_json
from pcareport.version import VERSION

FORMAT, FORMAT_VERSION = "pcareport-model", 1
MOST_BYTES = 1_000_000_000

Kind = TypeVar("Kind")


class Savable(ABC):
    @property
    @abstractmethod
    def _fitted(self) -> Scorer | Equation: ...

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
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> b"pcareport-model" in fit.to_json()
        True
        """
        model = self._fitted
        body = _scorer_fields(model) if isinstance(model, Scorer) else _equation_fields(model)
        head = {"format": FORMAT, "version": FORMAT_VERSION, "written_by": f"pcareport {VERSION}"}
        return as_json(head | body)

    def save(self, path: output.PathLike) -> None:
        """Write the model as JSON, for `load` and `pcareport score`. It holds no rows of data.

        Parameters
        ----------
        path : str or path
            It ends in .json.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2)
        >>> fit.save("model.json")
        """
        path = Path(path).expanduser()
        output.check_model(path, self._inputs)
        output.write({path: self.to_json()}, self._inputs)


def read(path: Path) -> Scorer | Equation:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f'"{path}" is over {MOST_BYTES:,} bytes, which no model is.')
        content = path.read_bytes()
    except OSError as error:
        raise InputError(f'Cannot read "{path}": {error.strerror}.') from None
    try:
        found = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f'"{path}" is damaged, or is not a saved model: {error}.') from None
    if not isinstance(found, dict) or found.get("format") != FORMAT:
        raise InputError(f'"{path}" is not a saved model. One is written by save, or --save-model.')
    fields = _Fields(found, path)
    if (version := fields.get("version", int)) > FORMAT_VERSION:
        raise InputError(
            f'"{path}" has format version {version}, and this pcareport reads up to '
            f"{FORMAT_VERSION}. Upgrade pcareport."
        )
    fields.require("version", version >= 1)
    kind = fields.get("kind", str)
    fields.require("kind", kind in ("pca", "pcr"))
    return _scorer(fields) if kind == "pca" else _equation(fields)


class _Fields:
    """A JSON object whose fields are checked as they are taken."""

    def __init__(self, found: dict[str, Any], path: Path) -> None:
        self._found, self._path = found, path

    def require(self, key: str, condition: object) -> None:
        if not condition:
            raise InputError(f'"{self._path}" is damaged: "{key}" is missing or not valid.')

    def is_null(self, key: str) -> bool:
        self.require(key, key in self._found)
        return self._found[key] is None

    def get(self, key: str, kind: type[Kind]) -> Kind:
        self.require(key, type(self._found.get(key)) is kind)
        return self._found[key]

    def text(self, key: str) -> str | None:
        return None if self.is_null(key) else self.get(key, str)

    def texts(self, key: str) -> tuple[str, ...] | None:
        if self.is_null(key):
            return None
        self.require(key, all(isinstance(each, str) for each in self.get(key, list)))
        return tuple(self._found[key])

    def part(self, key: str) -> "_Fields":
        return _Fields(self.get(key, dict), self._path)

    def parts(self, key: str, fewest: int) -> list["_Fields"]:
        items = self.get(key, list)
        self.require(key, len(items) >= fewest and all(isinstance(each, dict) for each in items))
        return [_Fields(each, self._path) for each in items]

    def numbers(self, key: str, *shape: int | None, positive: bool = False) -> Floats:
        """Finite numbers of this shape, in which None is any length."""
        cells = np.array(self._found.get(key), dtype=object)
        self.require(key, cells.ndim == len(shape))
        self.require(key, all(n in (None, m) for n, m in zip(shape, cells.shape, strict=True)))
        self.require(key, all(type(x) in (int, float) and abs(x) < 1e300 for x in cells.flat))
        self.require(key, not positive or (cells > 0).all())
        return cells.astype(float)


def _variable_fields(variable: Variable) -> dict[str, Any]:
    return {
        "name": variable.name,
        "label": variable.label,
        "unit": variable.unit,
        "preprocess": variable.preprocess,
    }


def _variable(fields: _Fields) -> Variable:
    step: Any = fields.text("preprocess")
    fields.require("preprocess", step in (None, "log", "diff", "logdiff"))
    return Variable(fields.get("name", str), fields.get("label", str), fields.text("unit"), step)


def _table_fields(variables: Iterable[Variable], reading: Reading) -> dict[str, Any]:
    return {
        "variables": list(map(_variable_fields, variables)),
        "id": reading.id,
        "time": reading.time,
        "cluster": reading.cluster,
        "missing_values": reading.missing_values,
    }


def _table(fields: _Fields) -> tuple[tuple[Variable, ...], Reading]:
    variables = tuple(map(_variable, fields.parts("variables", 1)))
    fields.require("variables", len({each.name for each in variables}) == len(variables))
    keys = fields.text("id"), fields.text("time"), fields.text("cluster")
    return variables, Reading(*keys, fields.texts("missing_values"))


def _scorer_fields(scorer: Scorer) -> dict[str, Any]:
    components, filler = scorer.components, scorer.filler
    return {
        "kind": "pca",
        **_table_fields(scorer.variables, scorer.require_reading()),
        "center": components.center,
        "scale": components.scale,
        "spread": components.spread,
        "components": [
            {
                "name": name,
                "variance": components.variances[index],
                "weights": components.weights[:, index],
                "loadings": components.loadings[:, index],
                "correlations": components.intercorrelations[index],
            }
            for index, name in enumerate(scorer.names)
        ],
        "gaps": filler
        and {
            "center": filler.center,
            "scale": filler.scale,
            "loadings": filler.loadings,
            "noise": filler.noise,
        },
    }


def _scorer(fields: _Fields) -> Scorer:
    variables, reading = _table(fields)
    parts = fields.parts("components", 1)
    p, k = len(variables), len(parts)
    components = Components(
        center=fields.numbers("center", p),
        scale=fields.numbers("scale", p, positive=True),
        spread=fields.numbers("spread", p, positive=True),
        weights=np.column_stack([part.numbers("weights", p) for part in parts]),
        loadings=np.column_stack([part.numbers("loadings", p) for part in parts]),
        variances=np.array([part.numbers("variance", positive=True) for part in parts]),
        intercorrelations=np.array([part.numbers("correlations", k) for part in parts]),
    )
    names = tuple(part.get("name", str) for part in parts)
    filler = None if fields.is_null("gaps") else _filler(fields.part("gaps"), p)
    return Scorer(variables, reading, components, names, filler)


def _filler(fields: _Fields, p: int) -> Filler:
    return Filler(
        center=fields.numbers("center", p),
        scale=fields.numbers("scale", p, positive=True),
        loadings=fields.numbers("loadings", p, None),
        noise=fields.numbers("noise", p, positive=True),
    )


def _equation_fields(equation: Equation) -> dict[str, Any]:
    design = equation.design
    errors = {
        # A triangular root says no more than the covariance does. Replicates would betray rows.
        "covariance_root": np.linalg.qr(equation.root).R,
        "covariance_df": equation.root_df,
        "residual_variance": equation.residual_variance,
        "residual_df": equation.residual_df,
        "alpha": equation.alpha,
    }
    return {
        "kind": "pcr",
        **_table_fields(design.variables, design.reading),
        "target": _variable_fields(design.target),
        "controls": [
            {**_variable_fields(control.variable), "levels": control.levels}
            for control in design.controls
        ],
        "center": equation.center,
        "mean": equation.coefficients[0],
        "slopes": equation.coefficients[1:],
        "errors": errors if equation.has_errors else None,
    }


def _equation(fields: _Fields) -> Equation:
    variables, reading = _table(fields)
    controls = [Control(_variable(p), p.texts("levels")) for p in fields.parts("controls", 0)]
    design = Design(variables, tuple(controls), _variable(fields.part("target")), reading)
    terms = len(design.terms)
    center = fields.numbers("center", terms)
    coefficients = np.append(fields.numbers("mean"), fields.numbers("slopes", terms))
    if fields.is_null("errors"):
        return Equation(design, center, coefficients, np.empty((0, terms + 1)))
    errors = fields.part("errors")
    errors.require("residual_variance", errors.numbers("residual_variance") >= 0)
    errors.require("alpha", 0 < errors.numbers("alpha") < 0.5)
    return Equation(
        design,
        center,
        coefficients,
        root=errors.numbers("covariance_root", None, terms + 1),
        root_df=float(errors.numbers("covariance_df", positive=True)),
        residual_variance=float(errors.numbers("residual_variance")),
        residual_df=float(errors.numbers("residual_df", positive=True)),
        alpha=float(errors.numbers("alpha")),
    )
