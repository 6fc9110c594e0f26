"""What a figure shows, as plain data. Strings are drawn as typed."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from pcareport.arrays import Floats, Ints, Mask


@dataclass(frozen=True)
class Axis:
    label: str = ""
    # "percent" takes fractions of 1, and "years" decimal years.
    scale: Literal["linear", "log", "percent", "integer", "years"] = "linear"
    limits: tuple[float, float] | None = None
    categories: tuple[str, ...] = ()  # names for the positions 0, 1, 2, … along x


@dataclass(frozen=True)
class Guide:
    """A reference line across the chart, at `value` on the given axis."""

    axis: Literal["x", "y"]
    value: float
    label: str = ""


@dataclass(frozen=True)
class Series:
    """A line, broken at NaN. Limits are whiskers on a line with markers, else a band."""

    label: str
    x: Floats
    y: Floats
    lower: Floats | None = None
    upper: Floats | None = None
    role: Literal["main", "other", "reference"] = "main"
    markers: bool = True
    hollow: Mask | None = None  # markers drawn empty, as for dropped components


@dataclass(frozen=True)
class Lines:
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    guides: tuple[Guide, ...] = ()
    title: str = ""
    shaded: tuple[tuple[float, float], ...] = ()  # spans of x, such as recessions
    low: bool = False  # it shares its page with much else


@dataclass(frozen=True)
class Bars:
    """Horizontal bars, the first on top."""

    labels: tuple[str, ...]
    values: Floats
    axis: Axis
    emphasis: Mask | None = None  # bars in the accent colour; all of them when None
    title: str = ""
    lower: Floats | None = None  # the ends of a whisker across each bar's tip
    upper: Floats | None = None


@dataclass(frozen=True)
class Ranges:
    """A dot with an interval for each label, the first on top."""

    labels: tuple[str, ...]
    values: Floats
    lower: Floats
    upper: Floats
    axis: Axis
    others: Floats | None = None  # a second, hollow marker to compare with
    legend: tuple[str, str] | None = None  # names for `values` and `others`
    guides: tuple[Guide, ...] = ()
    title: str = ""


@dataclass(frozen=True)
class Heatmap:
    """Values from -1 to 1. NaN cells stay blank."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    values: Floats
    scale_label: str = ""
    title: str = ""


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float


@dataclass(frozen=True)
class Arrow:
    """From the origin to a labelled tip."""

    text: str
    x: float
    y: float
    dashed: bool = False


@dataclass(frozen=True)
class Scatter:
    """Points, drawn as a density when they are many.

    Labels and arrows come in order of importance: those that cannot be placed without
    overlapping are dropped from the end.
    """

    x: Axis
    y: Axis
    points: Floats | None = None  # n × 2
    groups: Ints | None = None  # per point, a position in `group_names`, or -1
    group_names: tuple[str, ...] = ()
    labels: tuple[Label, ...] = ()  # each gets its own marker, so it need not be among `points`
    arrows: tuple[Arrow, ...] = ()
    unit_circle: bool = False
    equal_scales: bool = False
    guides: tuple[Guide, ...] = ()
    title: str = ""
    # Per point, or none. They are not drawn: a browser shows them on demand, as it does `labels`.
    point_names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dendrogram:
    """A tree whose leaves stand at 0, 1, 2, …."""

    links: Floats  # merges × 4 × 2: the corners of each bracket
    groups: Ints  # per link, a position in `group_names`, or -1
    leaves: tuple[str, ...]  # their names, or none
    height: Axis
    cut: float
    group_names: tuple[str, ...]
    title: str = ""


@dataclass(frozen=True)
class Stacks:
    """Upright bars in layers, the first next to zero."""

    x: Axis
    y: Axis
    positions: Floats
    width: float  # of a bar, along x
    values: Floats  # positions × layers
    layers: tuple[str, ...]
    ordered: bool = False  # the layers run from low to high, and get shades of one colour
    total: Series | None = None  # a line over the bars, with whiskers where it has limits
    title: str = ""


Chart: TypeAlias = Dendrogram | Lines | Bars | Ranges | Heatmap | Scatter | Stacks
