"""The appendix: detailed tables, the scoring formula, and the methods."""

from pcareport.core.components import leading_variables
from pcareport.document.nodes import Cell, Section, Table
from pcareport.document.numbers import Number, fixed, significant
from pcareport.document.text import See, Text, join, say
from pcareport.reporting import assemble, robust_methods, variants
from pcareport.reporting.sections.meaning import loadings_are
from pcareport.reporting.sections.warrant import informative_adequacy
from pcareport.reporting.subject import Subject
from pcareport.reporting.wording import (
    Row,
    about_bold,
    columns,
    headed,
    in_units,
    paragraph,
    plural,
    rows,
)


def section(subject: Subject) -> Section:
    study = subject.study
    details = [loadings(subject), *([_scoring(subject)] if study.data else [])]
    return assemble.appendix(details, methods(subject), study.source, study.options)


def loadings(subject: Subject) -> Section:
    return Section("details", say("Loadings"), (loadings_table(subject),))


def loadings_table(subject: Subject) -> Table:
    study = subject.study
    components, adequacy = study.components, informative_adequacy(subject)
    leading = [set(leading_variables(components.loadings[:, i])) for i in study.described]

    def loading(j: int, i: int) -> Cell | Number:
        number = subject.loading(j, i)
        return Cell(number, "strong") if j in leading[i] else number

    communalities = components.communalities
    cells: list[Row] = [
        [
            subject.label(j),
            *(loading(j, i) for i in study.described),
            fixed(communalities[j]),
            *([fixed(adequacy.by_variable[j])] if adequacy else []),
        ]
        for j in subject.printed
    ]
    headers = columns("Variable") + subject.headers
    headers += columns("Communality", *(["KMO"] if adequacy else []))
    note = [
        loadings_are(subject),
        about_bold("Leading variables are in bold."),
        plural(
            study.kept,
            "A communality is the share of a variable's variance that the kept component carries.",
            "A communality is the share of a variable's variance that the {n} kept components "
            "carry.",
        ),
        say("KMO is the variable's sampling adequacy.") if adequacy else None,
        subject.printed_note,
    ]
    return Table("loadings", say("Loadings and communalities"), headers, rows(cells), join(note))


def _scoring(subject: Subject) -> Section:
    study, components = subject.study, subject.study.components
    sd = study.moments.sd
    formula = say(
        "To score an observation, subtract each variable's mean, divide by its scale, multiply by "
        "the component's weight, and add up{see}. Dividing that score by the component's standard "
        "deviation gives the figures quoted in this report.",
        see=See("weights"),
    )

    def weight(value: float) -> Number:
        return fixed(value, 4) if subject.standardized else significant(value)

    cells: list[Row] = [
        [
            subject.label(j),
            in_units(components.center[j], sd[j], 4),
            significant(components.scale[j]),
            *(weight(components.weights[j, i]) for i in study.described),
        ]
        for j in subject.printed
    ]
    deviations = [weight(components.variances[i] ** 0.5) for i in study.described]
    note = [
        None
        if study.rotation
        else say("The weights are the unit eigenvectors, which some programs call loadings."),
        subject.printed_note,
    ]
    table = Table(
        "weights",
        say("Scoring weights"),
        columns("Variable", "Mean", "Scale") + subject.headers,
        rows([*cells, [say("Std. dev. of the score"), None, None, *deviations]]),
        join(note),
        footer_rows=1,
    )
    return Section("scoring", say("The scoring formula"), (paragraph(formula), table))


def methods(subject: Subject) -> list[Text]:
    study = subject.study
    texts: list[Text] = [
        headed(
            "Components.",
            say(
                "The components are the eigenvectors of the covariance matrix of the variables "
                "as analysed, with the divisor n\u00a0−\u00a01. A loading is an eigenvector's "
                "entry times the root of its eigenvalue. Unless the analyst gave a component its "
                "direction, its sign makes the cubes of its correlations sum to a positive number."
            ),
            say("Varimax uses Kaiser's normalization.") if study.rotation else None,
            say("Promax starts from it, with the power 4.") if study.rotation == "promax" else None,
        ),
        *variants.methods(subject),
        *([] if study.descriptive else _inference_methods(subject)),
    ]
    parallel = say(
        "The thresholds come from {draws} seeded draws of independent normal variables, with the "
        "number of observations and the variances of those analysed.",
        draws=study.retention.draws,
    )
    return [*texts, headed("Parallel analysis.", parallel)]


def _inference_methods(subject: Subject) -> list[Text]:
    textbook = say(
        "With W = −ln det R for the correlation matrix R of p variables, the Wilks statistic is "
        "(n − (2p + 5)/6) W and Bartlett's is (n − (2p + 11)/6) W. Anderson's interval divides an "
        "eigenvalue by 1 ± z √(2/(n − 1)). The multiplicity statistic compares the arithmetic and "
        "geometric means of the eigenvalues tested."
    )
    found = [headed("Textbook forms.", textbook)]
    if subject.study.data:
        basis = say("These forms rest on simulation, not on a citation.")
        found.append(headed("Robust forms.", robust_methods.methods(subject), basis))
    return found
