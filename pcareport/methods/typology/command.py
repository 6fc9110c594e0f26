"""`pcareport typology`."""

from typing import Any

import pcareport
from pcareport.commands.deliver import analysis
from pcareport.methods.typology.options import ClassOptions
from pcareport.options.data import DataOptions
from pcareport.options.declare import only
from pcareport.options.model import PCAOptions


@analysis(typology=ClassOptions, analysis=PCAOptions, data=DataOptions)
def typology(table: Any, **options: Any) -> Any:
    """Sort the rows of a table into classes, and say whether they are natural.

    A CSV output holds each row's class.

    \b
    Examples:
      pcareport typology regions.csv -o kinds.pdf -o classes.csv
      pcareport typology regions.csv --classes 4 --class-name 1=Rural --save-model kinds.json
    """
    fit = pcareport.pca(table, **only(options, PCAOptions, DataOptions))
    return fit.typology(**only(options, ClassOptions))
