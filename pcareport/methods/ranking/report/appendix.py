"""The appendix of a ranking: the loadings, and the methods."""

from pcareport.document.nodes import Section
from pcareport.document.numbers import fixed
from pcareport.document.text import say
from pcareport.methods.ranking.fit.direction import CLEAR_LOADING
from pcareport.methods.ranking.report.league import League
from pcareport.reporting import assemble
from pcareport.reporting.sections import appendix
from pcareport.reporting.wording import headed


def section(league: League) -> Section:
    """The index has its own scoring formula, so that of the components is left to the exports."""
    subject, intervals = league.subject, league.ranking.intervals
    texts = [
        headed(
            "Direction.",
            say(
                "A declared variable has a say in a component's direction if it leads the "
                "component, or if its standardized loading reaches ±{limit}.",
                limit=fixed(CLEAR_LOADING, 1),
            ),
        )
    ]
    if intervals:
        resampling = say(
            "They are percentile intervals from a seeded bootstrap of {units} units, each an "
            "observation or a group of them. A refit's components are matched to these by the "
            "congruence of their loadings, and take their direction from the same variables. Its "
            "weights' distance from the estimate is stretched by the ratio of Student's t to the "
            "normal quantile. Each interval holds for one observation, not for all at once.",
            units=intervals.units,
        )
        texts.append(headed("Rank intervals.", resampling))
    methods, ranking = [*appendix.methods(subject), *texts], league.ranking
    return assemble.appendix(
        [appendix.loadings(subject)], methods, ranking.data, ranking.all_options
    )
