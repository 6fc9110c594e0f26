"""Dendrograms."""

from matplotlib.lines import Line2D

from pcareport.document.charts import Axis, Dendrogram
from pcareport.render.figures import style
from pcareport.render.figures.axes import add_legend, set_axes
from pcareport.render.figures.frame import Frame
from pcareport.render.figures.style import Pen


def draw(frame: Frame, chart: Dendrogram) -> None:
    across, up = (-0.7, len(chart.links) + 0.7), (0, 1.04 * chart.links[..., 1].max())
    set_axes(frame, Axis(categories=chart.leaves), across, chart.height, up, 170)
    frame.axes.xaxis.set_tick_params(bottom=False, labelbottom=bool(chart.leaves))
    frame.stroke(chart.links[chart.groups < 0], Pen(style.GREY, 0.8))
    pens = [Pen(style.nth_pen(i, 1).colour, 1.0) for i in range(len(chart.group_names))]
    for i, pen in enumerate(pens):
        frame.stroke(chart.links[chart.groups == i], pen)
    frame.rule("y", chart.cut, Pen(style.INK, 0.6, style.DASHED))
    drawn = [i for i in range(len(pens)) if i in chart.groups]
    add_legend(frame, [(Line2D([], [], **pens[i].style), chart.group_names[i]) for i in drawn], 14)
