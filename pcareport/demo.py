"""A simulated table of enterprises, whose efficiency and size are known by construction."""

from typing import Any

import numpy as np
import polars as pl

TITLE = "Efficiency and size of 160 simulated enterprises"
COMMENT = (
    "These enterprises are simulated: no figure describes a real firm. Seven indicators were drawn "
    "from two hidden factors, and the analysis has to find them again."
)

OPTIONS: dict[str, Any] = {
    "group": "region",
    "supplementary": ["profit"],
    "concepts": {
        "Production efficiency": ["productivity", "margin", "-unit_cost", "capital_return"],
        "Size of production resources": ["assets", "employees", "floor_space"],
    },
    "variable_labels": {
        "productivity": "Labour productivity",
        "margin": "Operating margin",
        "assets": "Fixed assets",
        "unit_cost": "Unit cost",
        "employees": "Employees",
        "capital_return": "Return on capital",
        "floor_space": "Floor space",
        "profit": "Profit",
    },
    "units": {
        "productivity": "€ thousand per worker",
        "margin": "%",
        "assets": "€ million",
        "unit_cost": "€ per € of sales",
        "employees": "people",
        "capital_return": "%",
        "floor_space": "thousand m²",
        "profit": "€ million",
    },
}


def enterprises(seed: int = 5, n: int = 160) -> pl.DataFrame:
    random = np.random.default_rng(seed)
    region = random.integers(3, size=n)
    efficiency = 0.9 * random.standard_normal(n) + 0.5 * (1 - region)
    size = random.standard_normal(n)

    def indicator(factor: np.ndarray, noise: float) -> np.ndarray:
        return factor + noise * random.standard_normal(n)

    return pl.DataFrame(
        {
            "firm": [f"Firm {number:03}" for number in range(1, n + 1)],
            "region": np.array(["North", "Central", "South"])[region],
            "productivity": (62 + 11 * indicator(efficiency, 0.3)).round(1),
            "margin": (9 + 3.5 * indicator(efficiency, 0.25)).round(1),
            "assets": (48 * np.exp(0.28 * indicator(size, 0.45))).round(1),
            "unit_cost": (0.82 - 0.05 * indicator(efficiency, 0.3)).round(3),
            "employees": (620 * np.exp(0.25 * indicator(size, 0.5))).round().astype(int),
            "capital_return": (11 + 4 * indicator(efficiency, 0.35)).round(1),
            "floor_space": (21 * np.exp(0.25 * indicator(size, 0.55))).round(1),
            "profit": (5 + indicator(1.6 * efficiency + 1.1 * size, 0.8)).round(2),
        }
    )
