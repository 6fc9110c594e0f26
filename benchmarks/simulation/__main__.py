"""Print the tables of docs/inference.md. To measure something new, add a line to EXPERIMENTS.

OPENBLAS_NUM_THREADS=1 POLARS_MAX_THREADS=1 python -m benchmarks.simulation [MEASURE ...]
"""

from benchmarks.simulation import measures, tables
from benchmarks.simulation.designs import DESIGNS
from benchmarks.simulation.tables import ANY, COVERAGE, SIZE, Experiment

SIZES = (60, 200, 1000)
ALL = tuple(DESIGNS)
# These have eigenvalues of their own, or repeat another design once their changes are taken.
TESTED_ONLY = ("Total", "Dummies", "Shares", "AR(0.2)", "Walks with drift", "Undated walks")
TESTED_ONLY += ("Giant clusters",)
KNOWN = tuple(name for name in ALL if name not in TESTED_ONLY)
MAIN = ("Normal", "Lognormal", "AR(0.5)", "Clustered")

COLUMNS = {
    "leading": ("Three leading eigenvalues", COVERAGE),
    "others": ("The others", COVERAGE),
    "share": ("Kept share", COVERAGE),
    "quoted": ("First page's share", COVERAGE),
    "loadings": ("Loadings", COVERAGE),
    "varimax": ("Varimax loadings", COVERAGE),
    "promax": ("Promax loadings", COVERAGE),
    "Wilks": ("Wilks rejects", SIZE),
    "power": ("Wilks rejects", ANY),
    "textbook": ("Its textbook form", ANY),
    "dimension": ("A dimension stands out", SIZE),
    "parallel": ("It would keep a component", SIZE),
    "seasonal": ("“Seasonal”", SIZE),
    "identity": ("“By definition”", SIZE),
    "trending": ("Changes are taken", ANY),
    "extreme": ("A row is “extreme”", SIZE),
    "described": ("… “badly described”", SIZE),
    "curved": ("“Along a curve”", SIZE),
    "extra": ("A fourth stands out", SIZE),
    "pair": ("Equal pair told apart", SIZE),
    "block": ("Seven equal told apart", SIZE),
    "distinct": ("Distinct pair told apart", ANY),
}
HEAVY = ("t(5)", "Volatility spells")
EXPERIMENTS = [
    Experiment(title, measure, designs, samples, SIZES)
    for title, measure, designs, samples in (
        ("Coverage, normalized", measures.normalized, KNOWN, 200),
        ("One dominant factor", measures.dominant, [*MAIN, *HEAVY], 150),
        ("Thirty weakly related variables", measures.weak, MAIN, 40),
        ("Twenty eigenvalues that fall gradually", measures.gradual, MAIN[:2], 60),
        ("Coverage, centered", measures.centered, [*MAIN, *HEAVY], 80),
        ("Coverage, rotated", measures.rotated, MAIN[1:3], 20),
        ("Unrelated variables", measures.unrelated, ALL, 250),
        ("Parallel analysis as a rule", measures.parallel, [*MAIN, *HEAVY, "Giant clusters"], 60),
        ("Power: correlations of 0.15", measures.related, [*MAIN, "Ten entities"], 40),
        ("Multiplicity", measures.tied, [name for name in KNOWN if name != "Seasonal"], 300),
        ("Outliers and curves", measures.flagged, ["Normal"], 400),
        ("A matrix alone", measures.published, ["Normal"], 200),
    )
]

if __name__ == "__main__":
    tables.main(EXPERIMENTS, COLUMNS)
