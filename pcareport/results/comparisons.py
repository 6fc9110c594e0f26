"""What a PCA's result says of its groups, its periods and its scales."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal

import numpy as np

from pcareport.core import reliability
from pcareport.core.naming import key
from pcareport.errors import InputError
from pcareport.late import pd
from pcareport.options import forms
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections.structure import class_name
from pcareport.results import frames


@dataclass(frozen=True, eq=False)
class StructureComparison:
    """The components in each group or period, against the common ones.

    Attributes
    ----------
    congruence : DataFrame
        Classes by components; 1 is the same pattern.
    loadings : DataFrame
        By component and variable, its correlation with the common component within each class.
    pvalue : float or None
        For the hypothesis that those are the same in all classes. None where there is no test.
    rejected : bool or None
    differing : list
        The (component, variable) pairs that are shown to differ, the widest range first.
    """

    congruence: "pd.DataFrame"
    loadings: "pd.DataFrame"
    pvalue: float | None
    rejected: bool | None
    differing: list[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Reliability:
    """How well the items of each scale agree.

    Attributes
    ----------
    scales : DataFrame
        By scale: the number of `items`, Cronbach's `alpha`, and `standardized_alpha`.
    items : DataFrame
        By item: its `scale`, whether it is `reversed`, its `item_total` correlation with the sum
        of the others, and the scale's `alpha_without` it.
    """

    scales: "pd.DataFrame"
    items: "pd.DataFrame"


class Comparing(ABC):
    @property
    @abstractmethod
    def _view(self) -> Presenter: ...

    def group_test(self) -> "pd.DataFrame":
        """Do the groups differ in their mean scores?

        Returns
        -------
        DataFrame
            By component, up to the sixth: the F `statistic`, its `df` and `denominator_df`, the
            `pvalue`, and that value `adjusted` for testing all these components.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2, group="region")
        >>> fit.group_test().shape
        (2, 5)
        """
        if not (found := self._view.compared.means):
            raise InputError(
                "This test needs a group column, with two groups that each have rows in four "
                "independent units, and an analysis that has tests."
            )
        tests = found[0]
        values = tests.statistic, tests.df, tests.denominator_df, tests.pvalues, tests.adjusted
        heads = ["statistic", "df", "denominator_df", "pvalue", "adjusted"]
        return frames.frame(np.column_stack(values), frames.keys(len(tests.df)), heads)

    def structure(self, between: Literal["groups", "periods"] | None = None) -> StructureComparison:
        """Are the components the same in each group, or in each period of a panel?

        Parameters
        ----------
        between : "groups" or "periods"
            By default the groups, if there are any.

        Returns
        -------
        StructureComparison
            The `congruence`, the `loadings` by class, the test, and the `differing` loadings.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> fit = pca(demo.enterprises(), keep=2, group="region")
        >>> print(fit.structure().congruence.min(axis=None) > 0.95)
        True
        """
        every = self._view.compared.structures
        chosen = between and forms.one_of("groups", "periods").checked("between", between)
        if not (found := every.get(chosen or next(iter(every), ""))):
            raise InputError(
                "Comparing structures needs 3 to 150 variables, and either a group column with two "
                "groups of 10 rows, or a panel of 10 entities."
            )
        names = [variable.name for variable in self._view.fit.variables]
        classes = [str(class_name(found, i)) for i in range(len(found.names))]
        keys = frames.keys(found.congruences.shape[1])
        cells = pd.MultiIndex.from_product([keys, names], names=["component", "variable"])
        return StructureComparison(
            frames.frame(found.congruences, classes, keys),
            frames.frame(found.correlations.T.reshape(len(cells), -1), cells, classes),
            float(found.overall.pvalues[0]) if found.overall else None,
            found.rejected,
            [(key(component), names[variable]) for variable, component in found.differing],
        )

    def reliability(self, by: Literal["theme", "component"] | None = None) -> Reliability:
        """Cronbach's alpha and the item–total correlations, with reversed items found.

        Parameters
        ----------
        by : "theme" or "component"
            What makes a scale. By default the themes, if there are any.

        Returns
        -------
        Reliability
            A frame of the `scales`, and one of their `items`.

        Examples
        --------
        >>> from pcareport import demo, pca
        >>> items = pca(demo.enterprises(), keep=2).reliability().items
        >>> items.index[items["reversed"]].tolist()
        ['unit_cost']
        """
        fit = self._view.fit
        chosen = by and forms.one_of("theme", "component").checked("by", by)
        found = reliability.scales(fit, chosen or reliability.usual_by(fit))
        named = {
            each.name if isinstance(each.name, str) else key(each.name): each for each in found
        }
        scales = [(n, len(s.items), s.alpha, s.standardized_alpha) for n, s in named.items()]
        items = [
            (fit.variables[j].name, name, s.reversed[i], s.item_totals[i], s.alphas_without[i])
            for name, s in named.items()
            for i, j in enumerate(s.items)
        ]
        heads = ["scale", "items", "alpha", "standardized_alpha"]
        item_heads = ["item", "scale", "reversed", "item_total", "alpha_without"]
        return Reliability(
            pd.DataFrame(scales, columns=heads).set_index("scale"),
            pd.DataFrame(items, columns=item_heads).set_index("item"),
        )
