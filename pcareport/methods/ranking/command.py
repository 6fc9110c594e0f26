"""`pcareport index`."""

from dataclasses import replace
from typing import Any

import pcareport
from pcareport.commands.deliver import analysis
from pcareport.methods.ranking.options import IndexOptions
from pcareport.options.data import DataOptions
from pcareport.options.declare import only
from pcareport.options.model import PCAOptions


@analysis(index=IndexOptions, analysis=PCAOptions, data=DataOptions)
def index(table: Any, **options: Any) -> Any:
    """Build a composite index: a ranking, a wealth index, or an index over time.

    Say which way is up, with --good and --bad or with a --concept. A CSV output holds every
    row's result.

    \b
    Examples:
      pcareport index regions.csv --good income --bad unemployment -o ranking.pdf
      pcareport index survey.dta --categorical floor,water --good fridge --group area -o wealth.dta
      pcareport index monthly.csv --good output --previous may.json --save-model june.json
    """
    from pcareport.inputs import tell
    from pcareport.methods.ranking.fit.prepare import every_row

    reading, members = DataOptions.among(options), options.get("members")
    if members and not reading.columns and members not in (excluded := reading.exclude or ()):
        reading = replace(reading, exclude=(*excluded, members))
    tell((data := every_row(table, reading)).notes)
    return pcareport.pca(data, **only(options, PCAOptions)).index(**only(options, IndexOptions))
