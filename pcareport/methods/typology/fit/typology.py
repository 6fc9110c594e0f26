"""A typology: how many classes, which rows, and whether they are natural."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from pcareport.arrays import Floats, Ints, first_of_each
from pcareport.core.fit import PCAFit
from pcareport.core.moments import is_counted
from pcareport.core.passes import Recomputed
from pcareport.core.scorer import Scorer
from pcareport.data.model import Dataset, Variable
from pcareport.errors import InputError
from pcareport.methods.typology.fit.partition import Tree, consolidated, k_means, nearest
from pcareport.methods.typology.fit.profiles import Classifier, Profiles
from pcareport.methods.typology.fit.sample import Sample, in_proportion
from pcareport.methods.typology.fit.separation import Separation, Variables
from pcareport.methods.typology.fit.stability import stability
from pcareport.methods.typology.options import ClassOptions, TypologyOptions

SEARCH_ROWS, SEARCH_STEPS = 5_000, 20
TREE_ROWS = 3_000  # Ward's method takes time and memory by the square of the rows
MOST_SOUGHT = 10
TYPICAL = 5
MOST_MOVED = 0.1  # of the rows; a second consolidation that moves more has found other classes
FEWEST_COMPONENTS = 5  # by default. Two classes may differ on a component that 85% leaves out
CONVENIENT = range(3, 7)  # the numbers of classes into which one cloud is cut


class Cut(NamedTuple):
    """The tree, cut into so many classes and consolidated."""

    classifier: Classifier  # of points
    separation: Separation
    explained: float  # the share of the components' variation that lies between the classes


@dataclass(frozen=True)
class Search:
    """The cuts of one tree, by their numbers of classes."""

    sample: Sample  # its weights count observations
    variables: Variables
    first: Floats  # points times this are their scores on the first component
    tree: Tree
    trending: bool  # a wandering series lingers at some levels, which are no classes

    @classmethod
    def of(cls, fit: PCAFit, sample: Sample) -> Self:
        data, sample = fit.require_rows("classes"), sample.thinned(SEARCH_ROWS)
        weights = sample.weights
        if not is_counted(data):
            weights = weights * weights.sum() / (weights @ weights)  # Kish's effective size
        whole = np.allclose(weights, weights.round())
        leaves = min(round(weights.sum()), TREE_ROWS) if whole else TREE_ROWS
        # In the order of the data, even steps could keep time with the seasons.
        order = np.arange(len(sample))
        if len(sample) > TREE_ROWS:
            order, leaves = np.random.default_rng(0).permutation(order), TREE_ROWS // 2
        tree = Tree.of(sample.points, order[in_proportion(weights[order], leaves)])
        values = next(iter(data.rows)).values[:SEARCH_ROWS]
        variables = Variables.of(values, fit.components)
        first = np.linalg.inv(_to_points(fit))[:, 0]
        trending = bool(data.time and not data.cluster and fit.inference.dependence.trending)
        return cls(replace(sample, weights=weights), variables, first, tree, trending)

    def judged(self, centers: Floats) -> Cut:
        """Natural classes are consolidated once more, on the variables' spreads within them."""
        points, weights = self.sample.points, self.sample.weights
        classes = nearest(points, centers)
        stretch = self.variables.stretch(points - centers[classes], weights)
        refined = consolidated(points @ stretch, weights, centers @ stretch, SEARCH_STEPS)
        if np.average(nearest(points @ stretch, refined) != classes, 0, weights) <= MOST_MOVED:
            cut = self._cut(refined @ np.linalg.inv(stretch), stretch)
            if cut.separation.natural:
                return cut
        return self._cut(centers, np.eye(len(stretch)))

    def _cut(self, centers: Floats, stretch: Floats) -> Cut:
        points, weights = self.sample.points, self.sample.weights
        centers = centers[np.argsort(centers @ self.first, kind="stable")]
        classes = nearest(points @ stretch, centers @ stretch)
        within = weights @ ((points - centers[classes]) ** 2).sum(axis=1)
        total = weights @ ((points - np.average(points, 0, weights)) ** 2).sum(axis=1)
        separation = Separation.of(self.sample, classes, self.variables, not self.trending)
        return Cut(Classifier(stretch, centers), separation, 1 - within / total)

    @cached_property
    def cuts(self) -> dict[int, Cut]:
        points, weights = self.sample.points, self.sample.weights
        most = max(min(MOST_SOUGHT, self.tree.distinct, len(self.tree.rows) // 2), 2)
        return {
            count: self.judged(k_means(points, weights, self.tree.centers(count), SEARCH_STEPS))
            for count in range(2, most + 1)
        }

    def best(self, settled: dict[int, Cut]) -> int:
        """The fewest classes that show the most gaps. In one cloud, the number that brings the
        greatest relative fall in the tree's variation within classes."""
        islands = {k: len(cut.separation.islands) for k, cut in (self.cuts | settled).items()}
        if max(islands.values()) > 1:
            return max(islands, key=islands.__getitem__)
        losses = self.tree.losses
        counts = [count for count in CONVENIENT if count in self.cuts] or [2]
        return max(counts, key=lambda count: losses[count - 2] / losses[count - 2 :].sum())


@dataclass(frozen=True)
class Typology(Recomputed):
    """Classes count from 0, in the order of their centers along the first component."""

    pca: PCAFit
    options: TypologyOptions
    sample: Sample
    search: Search
    cuts: dict[int, Cut]
    cut: Cut

    @classmethod
    def of(cls, fit: PCAFit, options: ClassOptions) -> Self:
        asked = TypologyOptions(**fit.options.given(), **options.given())
        if "keep" not in asked.given() and not fit.rotation:
            keep = min(max(fit.kept, FEWEST_COMPONENTS), fit.rank)
            fit = replace(fit, options=replace(fit.options, keep=keep))
        sample = Sample.of(fit.require_rows("classes"), fit.components)
        search = Search.of(fit, sample)
        if (options.classes or 2) > search.tree.distinct:
            raise InputError(
                f"classes is {options.classes or 2}, but only {search.tree.distinct} rows differ "
                "on the kept components."
            )
        settled: dict[int, Cut] = {}  # consolidated in full, which may close a doubtful gap
        while (count := options.classes or search.best(settled)) not in settled:
            centers = consolidated(sample.points, sample.weights, search.tree.centers(count))
            settled[count] = search.judged(centers)
        names = options.class_names or {}
        for number, name in names.items():
            if int(number) > count:
                raise InputError(f"Class {number} has a name, but there are only {count} classes.")
            if list(names.values()).count(name) > 1:
                raise InputError(f'Two classes would both be named "{name}".')
        return cls(fit, asked, sample, search, search.cuts | settled, settled[count])

    def __len__(self) -> int:
        return len(self.cut.classifier.centers)

    @property
    def data(self) -> Dataset:
        return self.pca.require_rows("classes")

    @cached_property
    def classifier(self) -> Classifier:
        """Of scores."""
        (stretch, centers), turn = self.cut.classifier, _to_points(self.pca)
        return Classifier(turn @ stretch, centers @ np.linalg.inv(turn))

    @cached_property
    def classes(self) -> Ints:
        """Of every row, held in memory."""
        classifier, scores = self.classifier, self.pca.components.scores
        return np.concatenate([classifier.classify(scores(b.values))[0] for b in self.data.rows])

    @cached_property
    def members(self) -> list[Ints]:
        """Each class's rows in the sample, the nearest to its center first."""
        classes, distances = self.classifier.classify(self.sample.scores)
        order = np.argsort(distances.round(9), kind="stable")
        return [order[classes[order] == c] for c in range(len(self))]

    def typical(self, c: int) -> Ints:
        """The first of them, no two of one entity."""
        units = self.sample.units if self.data.cluster else self.sample.positions
        return first_of_each(self.members[c], units)[:TYPICAL]

    # Whether to believe it

    @property
    def tiny(self) -> list[int]:
        """The classes that are too small to be judged."""
        return sorted({*range(len(self))}.difference(*self.cut.separation.islands))

    @property
    def natural(self) -> bool:
        return self.cut.separation.natural

    @property
    def n_natural(self) -> int:
        """The most groups that gaps part in any cut; 1 for a single cloud."""
        return max(1, *(len(cut.separation.islands) for cut in self.cuts.values()))

    @cached_property
    def stability(self) -> Floats:
        stretch, centers = self.cut.classifier
        return stability(
            replace(self.sample, points=self.sample.points @ stretch), centers @ stretch
        )

    # What the classes are like

    @property
    def columns(self) -> tuple[Variable, ...]:
        return *self.data.variables, *self.data.supplementary

    @cached_property
    def profiles(self) -> Profiles:
        """From the rows before any recoding into ranks."""
        fit, found, data = self.pca, self.pca.estimate, self.data
        scorer = Scorer(fit.variables, fit.components, ())
        if found.recoding:
            filler, data = found.filler(fit.decomposition), fit.require_given("classes")
            scorer = replace(scorer, filler=filler, recoding=found.recoding)
        return Profiles.of(data, self.classifier, scorer)

    @property
    def explained(self) -> float:
        """The share of the scaled variables' variation that lies between the classes."""
        parts = self.profiles.explained[: len(self.data.variables)]
        return float(np.average(parts, weights=self.pca.spread**2))


def _to_points(fit: PCAFit) -> Floats:
    return fit.components.projected(np.eye(fit.kept))
