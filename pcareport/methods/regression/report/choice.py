"""How many components? Cross-validation, the information criterion, and the dropped ones' tests."""

import numpy as np

from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Figure, Node, Section, Table
from pcareport.document.numbers import count, fixed, pvalue, significant
from pcareport.document.text import See, Text, join, say
from pcareport.methods.regression.fit.ftests import NEGLIGIBLE
from pcareport.methods.regression.fit.verdicts import BlockTest
from pcareport.methods.regression.report import remarks
from pcareport.methods.regression.report.account import Account, percent
from pcareport.reporting.sections import dimensions
from pcareport.reporting.wording import Row, columns, degrees, level, p_equals, paragraph, rows

MOST_PRINTED = 8
MOST_MARKERS = 40
LOG_SCALE_RATIO = 8

_FOLDS = {
    ("rows", True): "Cross-validation leaves out each of the {units} observations in turn",
    (
        "rows",
        False,
    ): "Cross-validation leaves out each of {n} random groups of observations in turn",
    ("clusters", True): "Cross-validation leaves out each of the {units} clusters in turn",
    ("clusters", False): "Cross-validation leaves out each of {n} groups of whole clusters in turn",
    ("periods", True): "Cross-validation leaves out each of the {units} periods in turn",
    ("periods", False): "Cross-validation leaves out each of {n} stretches of time in turn",
}


def section(account: Account) -> Section:
    blocks: list[Node] = [
        paragraph(_method(account), _unseen(account), _rule(account), _information(account)),
        _curve(account),
        validation_table(account),
        *_kept(account),
        *_dropped(account),
    ]
    return Section("dimensions", say("How many components?"), tuple(blocks))


def _method(account: Account) -> Text:
    folds = account.model.folds
    leaves = say(_FOLDS[folds.unit, folds.count == folds.units], units=folds.units, n=folds.count)
    return say(
        "{leaves}, refits the scaling, the components and the regression on the rest, and "
        "predicts what was left out{see}.",
        leaves=leaves,
        see=See("curve"),
    )


def _unseen(account: Account) -> Text | None:
    if not account.model.validation.unseen_levels:
        return None
    return say(
        "Some folds hold every observation of a control's level, whose effect cannot then be "
        "predicted. Only the differences among such observations count as errors."
    )


def _rule(account: Account) -> Text:
    model = account.model
    best, simplest = model.validation.best(model.most), model.validation.simplest(model.most)
    smallest = say(
        "The error is smallest with {best}, at {error}."
        if model.validation.errors[best] < model.validation.errors[0]
        else "No number of components predicts better than {baseline}. Among them, the error is "
        "smallest with {best}, at {error}.",
        best=account.components(best),
        error=account.error(best),
        baseline=account.baseline,
    )
    if model.options.keep != "cv":
        return join([smallest, dimensions.choice(account.subject)])
    fewest = say(
        "No fewer come within one standard error of that."
        if simplest == best
        else "It is within one standard error of that with only {fewest}.",
        fewest=account.components(simplest),
    )
    kept = say(
        "The regression keeps {kept}."
        if simplest == model.kept
        else "The regression keeps {kept}, because with fewer the dropped ones are significant "
        "and hold at least {part} of the fit.",
        kept=account.components(model.kept),
        part=level(NEGLIGIBLE),
    )
    return join([smallest, None if best == 1 else fewest, kept])


def _information(account: Account) -> Text | None:
    model, k = account.model, account.by_information
    if isinstance(model.options.keep, float):
        return None
    values = {"target": level(account.subject.target_share), "error": account.error(k)}
    if k == model.kept:
        return say("Keeping {target} of the predictors' variance gives the same number.", **values)
    other = say(
        "Keeping {target} of the predictors' variance would take {k}, with an error of {error}.",
        k=account.components(k),
        **values,
    )
    slopes = account.standardized(np.column_stack([model.path.slopes(k), model.coefficients[1:]]))
    changed = np.flatnonzero(np.sign(slopes[: account.p].round(9)).prod(axis=1) < 0).tolist()
    signs = say("It would change the sign on {terms}.", terms=account.listed(changed))
    return join([other, signs if changed else None])


def _curve(account: Account) -> Figure:
    model, validation = account.model, account.model.validation
    ks = np.arange(model.path.rank + 1.0)
    lower = np.sqrt(np.maximum(validation.errors - validation.standard_errors, 0))
    upper = np.sqrt(validation.errors + validation.standard_errors)
    steep = lower.min() > 0 and validation.rmse.max() > LOG_SCALE_RATIO * validation.rmse.min()
    series = Series("", ks, validation.rmse, lower, upper, markers=len(ks) <= MOST_MARKERS)
    target = level(account.subject.target_share)
    marks = {account.by_information: say("{target} of variance", target=target)}
    marks[model.kept] = join([say("Kept"), marks.get(model.kept)], "; ")
    chart = Lines(
        Axis(str(say("Components")), "integer"),
        Axis(str(say("Root mean squared error")), "log" if steep else "linear"),
        (series,),
        tuple(Guide("x", k, str(label)) for k, label in marks.items()),
    )
    alt = join([say("The held-out error against the number of components."), _rule(account)])
    note = say(
        "The limits are one standard error of the mean squared error. No components means "
        "{baseline}.",
        baseline=account.baseline,
    )
    return Figure("curve", say("The error on held-out data"), str(alt), (chart,), note)


def validation_table(account: Account) -> Table:
    model, rank = account.model, account.model.path.rank
    target = level(account.subject.target_share)
    roles = [
        (0, say("Controls alone" if model.design.controls else "Mean alone")),
        (model.kept, say("Kept")),
        (model.validation.best(model.most), say("Smallest error")),
        (account.by_information, say("Reaches {target}", target=target)),
        (rank, say("All" if model.no_ols else "OLS")),
    ]
    printed = {k for k, _ in roles} | {model.validation.simplest(model.most)}
    printed |= set(range(rank if rank <= MOST_PRINTED else MOST_PRINTED // 2))
    shares = [0.0, *model.path.decomposition.cumulative]
    cells: list[Row] = [
        [
            count(k),
            percent(shares[k]),
            account.r_squared(k),
            account.error(k),
            join([role for at, role in roles if at == k], "; "),
        ]
        for k in sorted(printed)
    ]
    note = [
        say("The held-out error is a root mean square, in the units of the target."),
        say("The Excel and JSON exports hold every number of components.")
        if len(printed) <= rank
        else None,
    ]
    headers = columns("Components", "Predictors' variance", "R²", "Held-out error", "Remark")
    caption = say("Fit and error, by the number of components")
    return Table("validation", caption, headers, rows(cells), join(note))


def _kept(account: Account) -> list[Node]:
    """The evidence behind the first page's verdict."""
    test, options = account.verdicts.kept, account.model.options
    if test is None:
        return []
    found = say(
        "The F-test of what is kept against {baseline} gives {textbook} in its textbook form, and "
        "{robust} in its robust form."
        if test.robust
        else "The F-test of what is kept against {baseline} gives {textbook} in its textbook form.",
        baseline=account.baseline,
        textbook=p_equals(test.textbook.pvalue),
        robust=p_equals(test.robust_pvalue),
    )
    stricter = say(
        "Because the number of components was chosen to fit the target, the bar is {bar} and not "
        "{alpha}.",
        bar=significant(test.level, 2),
        alpha=significant(options.alpha, 2),
    )
    clear = say(
        "What is kept removes {gain} of the squared error on held-out {units}, which is clear "
        "enough without the robust test.",
        gain=percent(account.verdicts.gain),
        units=account.held_out,
    )
    by_gain = account.verdicts.explains and not test.confirmed
    return [
        paragraph(found, stricter if options.keep == "cv" else None, clear if by_gain else None)
    ]


def _dropped(account: Account) -> list[Node]:
    model = account.model
    if not model.dropped:
        return []
    if account.verdicts.dropped is None:
        if model.path.exact(model.kept):
            why = "The kept components fit exactly, so the dropped ones can add nothing."
        elif model.path.df(model.path.rank) <= 0:
            why = (
                "The dropped components cannot be tested, because all the components together "
                "leave no degree of freedom."
            )
        else:
            why = "The dropped components hold nothing that the controls and the kept ones do not."
        return [paragraph(say(why), remarks.unused_names(account))]
    why_test = say("A component with little variance can still matter for the target.")
    return [
        paragraph(why_test, remarks.dropped(account), remarks.unused_names(account)),
        dropped_table(account),
    ]


def dropped_table(account: Account) -> Table:
    path, verdicts = account.model.path, account.verdicts
    assert verdicts.dropped
    each = verdicts.each_dropped
    shown = sorted(list(dict.fromkeys([*verdicts.mattering, *each]))[: MOST_PRINTED - 2])

    def row(label: Text, test: BlockTest) -> Row:
        start, stop = test.block.start, test.block.stop
        return [
            label,
            percent(path.decomposition.shares[start:stop].sum()),
            percent(path.unexplained[start] - path.unexplained[stop]),
            fixed(test.textbook.statistic),
            pvalue(test.textbook.pvalue),
            pvalue(test.robust_pvalue),
        ]

    cells = [row(account.component(index), each[index]) for index in shown]
    several = len(each) > 1
    cells += [row(say("All dropped"), verdicts.dropped)] if several else []
    first, second = (degrees(int(df) if df % 1 == 0 else df) for df in verdicts.dropped.textbook.df)
    note = [
        say(
            "The joint F has {first} and {second} degrees of freedom."
            if several
            else "F has {first} and {second} degrees of freedom.",
            first=first,
            second=second,
        ),
        say(
            "A single component counts as significant when its p-value is below {alpha} divided "
            "by {n}.",
            alpha=level(account.model.options.alpha),
            n=len(account.model.dropped),
        )
        if several
        else None,
        say("The textbook form assumes independent errors of equal variance."),
        say("Shown are {shown} of the {n}.", shown=len(shown), n=len(each))
        if len(shown) < len(each)
        else None,
    ]
    headers = columns("Component", "Predictors' variance", "Adds to R²", "F")
    headers += columns("Textbook", "Robust", spanner=say("p-value"))
    caption = say("Tests of the dropped components")
    return Table("dropped", caption, headers, rows(cells), join(note), int(several))
