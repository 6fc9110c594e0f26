"""`pcareport tensor`."""

from typing import Any

import pcareport
from pcareport.commands.deliver import analysis
from pcareport.methods.tensor.options import TensorOptions
from pcareport.options.data import DataOptions


@analysis(models=False, analysis=TensorOptions, data=DataOptions)
def tensor(table: Any, **options: Any) -> Any:
    """Find the components of a panel: entities × indicators × periods.

    TABLE has a row for each entity and period. Their columns are recognised, or given with
    --cluster and --time.

    \b
    Examples:
      pcareport tensor panel.csv
      pcareport tensor panel.csv --cluster firm --time year --preprocess log -o panel.pdf
    """
    return pcareport.tensor_pca(table, **options)
