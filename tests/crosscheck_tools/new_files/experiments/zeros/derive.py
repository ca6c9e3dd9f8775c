from osmeter.crosscheck_tools import dd
from osmeter.derive.crosscheck import crosscheck
from osmeter.derive.figure import figure_of


def derive(measured):
    (series,) = measured.ours()
    figure = figure_of(series, "zeros.rate", {}, lambda s: 4096e9 / s["ns"])
    tolerance = measured.spec.tolerances["dd"]
    crosscheck(figure, measured.tool("dd"), lambda s: dd.read(s.output()), tolerance)
    yield figure
