"""How many components? Cross-validation, the information criterion, and the dropped ones' tests."""

import numpy as np

from pcareport.document.charts import Axis, Guide, Lines, Series
from pcareport.document.nodes import Figure, Node, Section, Table
from pcareport.document.numbers import count, fixed, pvalue, significant
from pcareport.document.text import Text, join, say
from pcareport.document.wording import capped, degrees, if_cut, level, p_equals, plain, say_if
from pcareport.methods.regression.fit.ftests import NEGLIGIBLE
from pcareport.methods.regression.fit.model import Regression
from pcareport.methods.regression.fit.verdicts import BlockTest
from pcareport.methods.regression.report import remarks, words
from pcareport.reporting.blocks import (
    Cells,
    Row,
    by_column,
    columns,
    figure_of,
    paragraph,
    section_of,
    table_of,
)
from pcareport.reporting.presenter import Presenter
from pcareport.reporting.sections import dimensions

MOST_PRINTED = 8
MOST_MARKERS = 40
LOG_SCALE_RATIO = 8

_MERITS = {
    None: "Dropping components would bias the slopes without a clear gain, so all are kept.",
    "wins": "The regression keeps {kept:one component|# components}, since that predicts clearly "
    "better than keeping all.",
    "steadies": "The regression keeps {kept:one component|# components}, since the predictors "
    "overlap severely, and that predicts no worse than keeping all.",
    "needed": "The regression keeps {kept:one component|# components}, and more would not predict "
    "clearly better.",
}


def section(model: Regression) -> Section:
    text = paragraph(_method(model), _rule(model), _information(model))
    blocks = text, _curve(model), validation_table(model), _kept(model), *_dropped(model)
    return section_of("dimensions", "How many components?", *blocks)


def _method(model: Regression) -> Text:
    folds = model.folds
    method = say(
        "Cross-validation leaves out each of the {n} {unit:rows=observations|clusters=clusters|"
        "periods=periods} in turn, refits the scaling, the components and the regression on the "
        "rest, and predicts what was left out{see:curve}."
        if folds.count == folds.units
        else "Cross-validation leaves out each of {n} {unit:rows=random groups of observations|"
        "clusters=groups of whole clusters|periods=stretches of time} in turn, refits the scaling, "
        "the components and the regression on the rest, and predicts what was left out{see:curve}.",
        n=folds.count,
        unit=folds.unit,
    )
    unseen = say_if(
        model.validation.unseen_levels,
        "Some folds hold every observation of a control's level, whose effect cannot then be "
        "predicted. Only the differences among such observations count as errors.",
    )
    both_ways = say_if(
        folds.unit == "periods",
        "The rest includes later periods, so these are not the errors of real forecasts.",
    )
    return join([method, both_ways, unseen])


def _rule(model: Regression) -> Text:
    found, kept = model.validation, int(model.kept)
    best, simplest = int(found.best(model.most)), int(found.simplest(model.most))
    useless = say_if(
        not found.errors[best] < found.errors[0],
        "No number of components predicts better than {baseline:mean=the mean|controls=the "
        "controls|effects=the fixed effects|both=the controls and fixed effects} alone.",
        baseline=words.baseline(model),
    )
    smallest = say(
        "{useless:Among them, the|The} error is smallest with {best:one component|# components}, "
        "at {error}.",
        useless=bool(useless),
        best=best,
        error=words.held_out_error(model, best),
    )
    if not model.options.target_chooses:
        return join([useless, smallest, dimensions.choice(Presenter(model.pca))])
    if model.options.keep == "auto":
        merit = model.selection.merit(kept) if model.dropped else None
        return join([useless, smallest, say(_MERITS[merit], kept=kept)])
    fewest = "It is within one standard error of that with only {n:one component|# components}."
    if simplest == best:
        fewest = "No fewer come within one standard error of that."
    keeps = say(
        "The regression keeps {kept:one component|# components}{more:, because with fewer the "
        "dropped ones are significant and hold at least {part} of the fit|}.",
        kept=kept,
        more=kept > simplest,
        part=level(NEGLIGIBLE),
    )
    return join([useless, smallest, say_if(best > 1, fewest, n=simplest), keeps])


def _information(model: Regression) -> Text | None:
    k = model.by_information
    if isinstance(model.options.keep, float):
        return None
    values = {"target": level(model.pca.target_share), "error": words.held_out_error(model, k)}
    if k == model.kept:
        return say("Keeping {target} of the predictors' variance gives the same number.", **values)
    other = say(
        "Keeping {target} of the predictors' variance would take {k:one component|# components}, "
        "with an error of {error}.",
        k=int(k),
        **values,
    )
    slopes = model.standardized(np.column_stack([model.path.slopes(k), model.coefficients[1:]]))
    changed = np.flatnonzero(np.sign(slopes[: model.p].round(9)).prod(axis=1) < 0).tolist()
    signs = say("It would change the sign on {terms}.", terms=words.listed(model, changed))
    return join([other, signs if changed else None])


def _curve(model: Regression) -> Figure:
    validation = model.validation
    ks = np.arange(model.path.rank + 1.0)
    lower = np.sqrt(np.maximum(validation.errors - validation.standard_errors, 0))
    upper = np.sqrt(validation.errors + validation.standard_errors)
    steep = lower.min() > 0 and validation.rmse.max() > LOG_SCALE_RATIO * validation.rmse.min()
    series = Series("", ks, validation.rmse, lower, upper, markers=len(ks) <= MOST_MARKERS)
    target = level(model.pca.target_share)
    marks = {model.by_information: say("{target} of variance", target=target)}
    marks[model.kept] = join([say("Kept"), marks.get(model.kept)], "; ")
    chart = Lines(
        Axis(plain("Components"), "integer"),
        Axis(plain("Root mean squared error"), "log" if steep else "linear"),
        (series,),
        tuple(Guide("x", k, str(label)) for k, label in marks.items()),
    )
    alt = join([say("The held-out error against the number of components."), _rule(model)])
    note = say(
        "The limits are one standard error of the mean squared error. No components means "
        "{baseline:mean=the mean|controls=the controls|effects=the fixed effects|both=the "
        "controls and fixed effects} alone.",
        baseline=words.baseline(model),
    )
    return figure_of("curve", "The error on held-out data", alt, (chart,), note)


def validation_table(model: Regression) -> Table:
    rank, shares = model.path.rank, [0.0, *model.pca.cumulative]
    alone = "{baseline:mean=Mean|controls=Controls|effects=Effects|both=Controls} alone"
    roles = [
        (0, say(alone, baseline=words.baseline(model))),
        (model.kept, say("Kept")),
        (model.validation.best(model.most), say("Smallest error")),
        (model.by_information, say("Reaches {target}", target=level(model.pca.target_share))),
        (rank, say("All" if model.no_ols else "OLS")),
    ]
    first = range(rank if capped(rank, MOST_PRINTED) == rank else MOST_PRINTED // 2)
    printed = sorted({*first, *(k for k, _ in roles), model.validation.simplest(model.most)})
    cells: Cells = {
        "Components": map(count, printed),
        "Predictors' variance": [words.percent(shares[k]) for k in printed],
        "Within R²" if model.effects else "R²": [words.r_squared(model, k) for k in printed],
        "Held-out error": [words.held_out_error(model, k) for k in printed],
        "Remark": [join([role for at, role in roles if at == k], "; ") for k in printed],
    }
    units = say("The held-out error is a root mean square, in the units of the target.")
    cut = if_cut(
        len(printed), rank + 1, "The Excel and JSON exports hold every number of components."
    )
    return by_column("validation", "Fit and error, by the number of components", cells, units, cut)


def _kept(model: Regression) -> Text | None:
    """The evidence behind the first page's verdict."""
    if model.spurious or not (test := model.verdicts.kept):
        return None
    found = say(
        "The F-test of what is kept against {baseline:mean=the mean|controls=the controls|effects="
        "the fixed effects|both=the controls and fixed effects} alone gives {textbook} in "
        "its textbook form{both:, and {robust} in its robust form|}.",
        baseline=words.baseline(model),
        textbook=p_equals(test.textbook.pvalue),
        both=bool(test.robust),
        robust=p_equals(test.robust_pvalue),
    )
    stricter = say_if(
        test.level < model.options.alpha,
        "Because the number of components was chosen to fit the target, the bar is {bar} and not "
        "{alpha}.",
        bar=significant(test.level, 2),
        alpha=significant(model.options.alpha, 2),
    )
    clear = say_if(
        model.verdicts.explains and not test.confirmed,
        "What is kept removes {gain} of the squared error on held-out {units:rows=observations|"
        "clusters=clusters|periods=periods}, which is clear enough without the robust test.",
        gain=words.percent(model.verdicts.gain),
        units=model.folds.unit,
    )
    return join([found, stricter, clear])


def _dropped(model: Regression) -> list[Node]:
    if not model.dropped or model.spurious:
        return []
    if model.verdicts.dropped:
        why = say("A component with little variance can still matter for the target.")
        told = paragraph(why, remarks.dropped(model), remarks.unused_names(model))
        return [told, dropped_table(model)]
    if model.path.exact(model.kept):
        why = say("The kept components fit exactly, so the dropped ones can add nothing.")
    elif model.path.df(model.path.rank) <= 0:
        why = say(
            "The dropped components cannot be tested, because all the components together leave no "
            "degree of freedom."
        )
    else:
        why = say("The dropped components hold nothing that the controls and the kept ones do not.")
    return [paragraph(why, remarks.unused_names(model))]


def dropped_table(model: Regression) -> Table:
    path, joint, each = model.path, model.verdicts.dropped, model.verdicts.each_dropped
    assert joint
    foremost = list(dict.fromkeys([*model.verdicts.mattering, *each]))
    shown = sorted(foremost[: capped(len(each), MOST_PRINTED - 2)])

    def row(label: Text, test: BlockTest) -> Row:
        size = words.percent(path.decomposition.shares[test.block].sum())
        gain = words.percent(path.unexplained[test.block.start] - path.unexplained[test.block.stop])
        pvalues = pvalue(test.textbook.pvalue), pvalue(test.robust_pvalue)
        return [label, size, gain, fixed(test.textbook.statistic), *pvalues]

    cells = [row(words.dropped_name(model, index), each[index]) for index in shown]
    if several := len(each) > 1:
        cells.append(row(say("All dropped"), joint))
    first, second = (degrees(int(df) if df % 1 == 0 else df) for df in joint.textbook.df)
    freedom = "{several:The joint F|F} has {first} and {second} degrees of freedom."
    bar = (
        "A single component counts as significant when its p-value is below {alpha} divided by {n}."
    )
    notes = [
        say(freedom, several=several, first=first, second=second),
        say_if(several, bar, alpha=level(model.options.alpha), n=len(model.dropped)),
        say("The textbook form assumes independent errors of equal variance."),
        if_cut(len(shown), len(each), "Shown are {n} of the {total}."),
    ]
    headers = columns("Component", "Predictors' variance", "Adds to R²", "F")
    headers += columns("Textbook", "Robust", spanner=say("p-value"))
    caption = "Tests of the dropped components"
    return table_of("dropped", caption, headers, cells, *notes, footer=int(several))
