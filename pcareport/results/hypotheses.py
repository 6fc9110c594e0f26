"""A hypothesis test, as users see it."""

from dataclasses import dataclass
from typing import Self

from pcareport.console import printable
from pcareport.core.inference.outcomes import Outcome, Statistic
from pcareport.reporting import hypotheses
from pcareport.reporting.presenter import Presenter


@dataclass(frozen=True, repr=False)
class HypothesisTest:
    """A test in its textbook and its robust form. A form that does not apply is None.

    Attributes
    ----------
    null : str
        The null hypothesis.
    textbook, robust
        Each has `statistic`, `distribution`, `df`, `critical_value` and `pvalue`.
    rejected : bool or None
        The robust form's verdict; for a matrix alone, the textbook form's.
    reason : str or None
        Why a form is missing.
    """

    null: str
    textbook: Statistic | None
    robust: Statistic | None
    rejected: bool | None
    reason: str | None
    alpha: float

    @classmethod
    def of(cls, view: Presenter, null: str, outcome: Outcome) -> Self:
        reason = hypotheses.reason(view, outcome)
        forms = outcome.textbook, outcome.robust
        return cls(null, *forms, outcome.rejected, reason, outcome.alpha)

    def __repr__(self) -> str:
        lines = hypotheses.lines(self.null, self.textbook, self.robust, self.rejected, self.alpha)
        return printable("\n".join([*map(str, lines), *filter(None, [self.reason])]))
