"""What reports call each column."""

from collections import Counter
from collections.abc import Mapping, Sequence

from pcareport.data.model import Variable
from pcareport.data.roles import Roles
from pcareport.data.table import Table
from pcareport.options.data import DataOptions


class Describer:
    """Gives columns their labels and units: the user's, or else the file's."""

    def __init__(self, table: Table, roles: Roles, options: DataOptions) -> None:
        def by_column(texts: Mapping[str, str] | None) -> dict[int, str]:
            return {table.find(name): text for name, text in (texts or {}).items()}

        typed = {j: style.unit for j, style in table.styles.items() if style.unit}
        shared = Counter(table.labels.values())  # a label must tell its column from the others
        labels = {j: label for j, label in table.labels.items() if shared[label] == 1}
        self.names, self.steps = table.names, roles.preprocess
        self.labels = labels | by_column(options.variable_labels)
        self.units = typed | table.units | by_column(options.units)

    def one(self, j: int) -> Variable:
        name = self.names[j]
        return Variable(name, self.labels.get(j, name), self.units.get(j), self.steps.get(j))

    def all(self, columns: Sequence[int]) -> tuple[Variable, ...]:
        return tuple(map(self.one, columns))
