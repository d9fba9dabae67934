"""The report's charts, each drawn by matplotlib as an SVG that a page can embed."""

import base64
import io
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullFormatter

from postagger.forms import printable

_STYLE: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e4e7eb",
    "text.parse_math": False,
    "svg.hashsalt": "postagger",
}
_MARKERS = "osD^vP*X<>hp"


class Chart(NamedTuple):
    title: str
    caption: str
    source: str


Series = Mapping[str, Sequence[float | None]]


@contextmanager
def _drawing(height: float = 3.6) -> Iterator[Axes]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        yield Figure(figsize=(5.2, height), layout="constrained").subplots()


def _embedded(axes: Axes) -> str:
    stream = io.BytesIO()
    figure: Any = axes.figure
    figure.savefig(stream, format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + base64.b64encode(stream.getvalue()).decode()


def _short(name: str) -> str:
    return printable(name if len(name) <= 18 else "…" + name[-17:])


class Charts:
    """Keeps one colour and marker for each model across the charts."""

    def __init__(self, names: Sequence[str]) -> None:
        self._looks: dict[str, dict[str, Any]] = {
            name: {"color": f"C{number % 10}", "marker": _MARKERS[number % len(_MARKERS)]}
            for number, name in enumerate(names)
        }

    def accuracy(self, models: Sequence[Mapping[str, Any]]) -> str:
        with _drawing(max(2, 0.8 + 0.28 * len(models))) as axes:
            low, high = (100 * bound for bound in models[0]["interval"])
            axes.axvspan(low, high, color="C0", alpha=0.1, linewidth=0)
            for row, model in enumerate(models):
                look = self._looks[model["name"]]
                axes.plot([100 * end for end in model["interval"]], [row, row], color=look["color"])
                axes.plot(100 * model["accuracy"], row, markersize=5, **look)
            axes.set_yticks(range(len(models)), [_short(model["name"]) for model in models])
            axes.set(xlabel="Accuracy (%)", ylim=(len(models) - 0.5, -0.5))
            return _embedded(axes)

    def speed(self, models: Sequence[Mapping[str, Any]]) -> str:
        with _drawing() as axes:
            for model in models:
                point = model["words_per_second"], 100 * model["accuracy"]
                axes.plot(*point, linestyle="", markersize=7, **self._looks[model["name"]])
            axes.set(xscale="log", xlabel="Words per second on one core", ylabel="Accuracy (%)")
            axes.margins(0.1)
            low, high = axes.get_xlim()
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 50 * low else (1,)))
            axes.xaxis.set_major_formatter(EngFormatter(sep=""))
            axes.xaxis.set_minor_formatter(NullFormatter())
            _legend(axes, [model["name"] for model in models])
            return _embedded(axes)

    def lines(self, series: Series, x_label: str, y_label: str, ticks: Sequence[str] = ()) -> str:
        """A line for each model: over named `ticks`, or else over epochs."""
        with _drawing() as axes:
            for name, values in series.items():
                points: Any = [float("nan") if value is None else value for value in values]
                every = max(1, len(points) // 8)
                steps = range(1, len(points) + 1)
                axes.plot(steps, points, markersize=4, markevery=every, **self._looks[name])
            if ticks:
                axes.set_xticks(range(1, len(ticks) + 1), ticks, fontsize=9)
            else:
                axes.xaxis.set_major_locator(MaxNLocator(integer=True))
            axes.set(xlabel=x_label, ylabel=y_label)
            if len(self._looks) > 1:
                _legend(axes, list(series))
            return _embedded(axes)


def _legend(axes: Axes, names: Sequence[str]) -> None:
    labels = list(map(_short, names))
    axes.figure.legend(axes.lines, labels, loc="outside right upper", frameon=False, fontsize=9)
