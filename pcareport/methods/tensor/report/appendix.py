"""The appendix of a tensor PCA: the three modes, and the methods."""

from pcareport.document.nodes import (
    Section,
)
from pcareport.document.text import say
from pcareport.methods.tensor.fit import terms
from pcareport.methods.tensor.report import modes
from pcareport.methods.tensor.report.subject import TensorSubject
from pcareport.reporting import assemble
from pcareport.reporting.wording import headed


def section(subject: TensorSubject) -> Section:
    texts = [
        headed(
            "Components.",
            say(
                "Each is a rank-one term, fitted by least squares to one mode after another and "
                "then subtracted. The search sets out from up to {starts} starts, which come from "
                "the singular vectors of the modes, and takes the best to convergence, in at most "
                "{cycles} cycles. It may miss a better term.",
                starts=2 * terms.STARTS,
                cycles=terms.MOST_CYCLES,
            ),
        ),
        headed(
            "Shares.",
            say(
                "A share is the fall in the residual sum of squares, over the sum of squares of "
                "the prepared panel. The terms need not be orthogonal, so the shares hold in this "
                "order only."
            ),
        ),
        headed(
            "Signs.",
            say(
                "The cubes of a component's loadings sum to a positive number. Its strengths are "
                "mostly positive or, where no sign prevails, rise over time. The scores take the "
                "sign that remains."
            ),
        ),
    ]
    details = Section("details", say("The three modes"), modes.tables(subject))
    return assemble.appendix([details], texts, subject.study.data, subject.study.options)
