"""What the report says when gaps were filled, or pairs of rows were weighted."""

import numpy as np

from pcareport.core.gaps import FITTED_ROWS, MOST_ROUNDS, Imputation
from pcareport.document.numbers import fixed, share, significant
from pcareport.document.text import Text, join, say
from pcareport.options.model import PCAOptions
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.wording import headed, plural


def cautions(view: Presenter) -> list[Text | None]:
    imputation = view.fit.imputation
    return [_filled(view, imputation) if imputation else None, _pairs(view)]


def _filled(view: Presenter, imputation: Imputation) -> Text:
    cells, n_rows = int(imputation.gaps.sum()), view.fit.require_rows("gaps").n_rows
    worst = int(np.argmax(imputation.gaps))
    extent = plural(
        cells,
        "One empty cell, in {variable}, was filled in.",
        "In all, {n} empty cells were filled in: {part} of the table, and {most} of {variable}.",
        part=share(cells / n_rows / len(imputation.gaps), 1 if cells > n_rows / 10 else 3),
        most=share(imputation.gaps[worst] / n_rows),
        variable=view.label(worst),
    )
    effect = say(
        "The filled values are predicted from the other variables, so the components fit the "
        "table somewhat better than they would fit complete data."
        if imputation.filler.rank
        else "The other variables did not help to predict them, so each holds its variable's mean."
    )
    return join([extent, effect, None if imputation.converged else not_converged()])


def not_converged() -> Text:
    return say(
        "The filling of gaps did not converge in {rounds} rounds, so its values are provisional.",
        rounds=MOST_ROUNDS,
    )


def _pairs(view: Presenter) -> Text | None:
    data, kind = view.fit.data, view.fit.pair_weights
    if not (data and kind):
        return None
    if data.group and kind == "classes":
        aim = say(
            "The components were steered towards the differences between the classes of {column}, "
            "so a gap between the classes on them is no evidence that the classes differ.",
            column=data.group.column,
        )
    else:
        aim = say("Distant observations were given less weight, so that outliers matter less.")
    measure = say("Shares, loadings and the scores' standard deviations reflect that weighting.")
    return join([aim, measure])


def methods(view: Presenter) -> list[Text]:
    fit, found = view.fit, []
    if imputation := fit.imputation:
        model = plural(
            imputation.filler.rank,
            "A model with one factor was fitted to the observed cells by alternating least "
            "squares, shrunk against overfitting.",
            "A model with {n} factors was fitted to the observed cells by alternating least "
            "squares, shrunk against overfitting.",
        )
        choice = say(
            "It is the smallest that predicts held-out cells about as well as any: its error is "
            "{error} standard deviations, against {means} for the variables' means.",
            error=fixed(imputation.error),
            means=fixed(imputation.error_of_means),
        )
        sampled = fit.require_rows("gaps").n_rows > FITTED_ROWS
        sample = say("It was fitted to a seeded sample of about {n} rows.", n=FITTED_ROWS)
        found.append(headed("Gaps.", model, choice, sample if sampled else None))
    if isinstance(fit.options, PCAOptions) and fit.pair_weights:
        matrix = say(
            "The matrix that is decomposed sums d (x − y)(x − y)′ over all pairs of scaled rows x "
            "and y, and is rescaled to the ordinary total variance. A constant d would give the "
            "ordinary analysis."
        )
        weight = say(
            "Here d is {between} for rows of different classes, and 1 for rows of the same class."
            if fit.pair_weights == "classes"
            else "Here d is the inverse of the distance between the rows.",
            between=significant(fit.options.between_classes, 2),
        )
        found.append(headed("Pair weights.", matrix, weight))
    return found
