"""The report's charts, drawn by matplotlib, for a page to embed or to be saved as files."""

import base64
import io
import warnings
from collections import Counter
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
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "savefig.dpi": 300,
}
# So that the same chart gives the same bytes.
_NO_DATE = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": None}
_COLOURS, _MARKERS = 10, "osD^vP*X<>hp"
_LINES_AND_FILLS = (("-", "full"), ("--", "none"), (":", "left"), ("-.", "top"))
_LONGEST_NAME, _LEGEND_CHARACTERS, _LEGEND_ROW_INCHES = 44, 76, 0.19

Series = Mapping[str, Sequence[float | None]]
Models = Sequence[Mapping[str, Any]]


class Chart(NamedTuple):
    name: str
    title: str
    caption: str
    figure: Figure

    def render(self, file_format: str) -> bytes:
        with _styled():
            metadata = _NO_DATE[file_format]
            self.figure.savefig(stream := io.BytesIO(), format=file_format, metadata=metadata)
        return stream.getvalue()

    @property
    def source(self) -> str:
        return "data:image/svg+xml;base64," + base64.b64encode(self.render("svg")).decode()


@contextmanager
def _styled() -> Iterator[None]:
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(action="ignore"):
        yield


def _new(height: float = 3.4) -> tuple[Figure, Axes]:
    figure = Figure(figsize=(5.2, height), layout="constrained")
    return figure, figure.subplots()


def _short(name: str) -> str:
    half = _LONGEST_NAME // 2
    return printable(name if len(name) <= _LONGEST_NAME else f"{name[:half]}…{name[-half:]}")


class Charts:
    """Keeps one look for each model across the charts."""

    def __init__(self, families: Mapping[str, str]) -> None:
        """Where colours run out, models of one family share theirs, and differ in their lines."""
        if len(families) <= _COLOURS:
            families = {name: name for name in families}
        order, members = list(dict.fromkeys(families.values())), Counter[str]()
        self._looks: dict[str, dict[str, Any]] = {}
        for name, family in families.items():
            rounds, member = divmod(members[family], len(_LINES_AND_FILLS))
            number, (line, fill) = order.index(family), _LINES_AND_FILLS[member]
            members[family] += 1
            self._looks[name] = {
                "color": f"C{(number + rounds) % _COLOURS}",
                "marker": _MARKERS[(number + 2 * rounds) % len(_MARKERS)],
                "linestyle": line,
                "fillstyle": fill,
            }

    @_styled()
    def accuracy(self, models: Models) -> Figure:
        figure, axes = _new(max(2, 0.8 + 0.26 * len(models)))
        low, high = (100 * bound for bound in models[0]["interval"])
        axes.axvspan(low, high, color="C0", alpha=0.1, linewidth=0)
        for row, model in enumerate(models):
            look = self._looks[model["name"]]
            axes.plot([100 * end for end in model["interval"]], [row, row], color=look["color"])
            axes.plot(100 * model["accuracy"], row, markersize=6, **look)
        axes.set_yticks(range(len(models)), [_short(model["name"]) for model in models], fontsize=9)
        axes.set(xlabel="Accuracy (%)", ylim=(len(models) - 0.5, -0.5))
        return figure

    @_styled()
    def speed(self, models: Models) -> Figure:
        figure, axes = _new()
        for model in models:
            point = model["words_per_second"], 100 * model["accuracy"]
            look: Any = self._looks[model["name"]] | {"linestyle": ""}
            axes.plot(*point, markersize=7, **look)
        axes.set(xscale="log", xlabel="Words per second on one core", ylabel="Accuracy (%)")
        axes.margins(0.1)
        _label_logarithms(axes)
        _legend(figure, axes, [model["name"] for model in models])
        return figure

    @_styled()
    def learning_curves(self, models: Models) -> Figure:
        figure, axes = _new(4)
        for model in models:
            look, curve = self._looks[model["name"]], model["curve"]
            words = [point["words"] for point in curve]
            axes.plot(words, [100 * point["accuracy"] for point in curve], markersize=5, **look)
            low, high = ([100 * point["interval"][end] for point in curve] for end in (0, 1))
            axes.fill_between(words, low, high, color=look["color"], alpha=0.12, linewidth=0)
        axes.set(xscale="log", xlabel="Words of training data", ylabel="Accuracy (%)")
        _label_logarithms(axes)
        _legend(figure, axes, [model["name"] for model in models])
        return figure

    @_styled()
    def lines(
        self, series: Series, x_label: str, y_label: str, ticks: Sequence[str] = ()
    ) -> Figure:
        """A line for each model: over named `ticks`, or else over epochs."""
        figure, axes = _new()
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
            _legend(figure, axes, list(series))
        return figure


def _label_logarithms(axes: Axes) -> None:
    low, high = axes.get_xlim()
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 200 * low else (1,)))
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    axes.xaxis.set_minor_formatter(NullFormatter())


def _legend(figure: Figure, axes: Axes, names: Sequence[str]) -> None:
    """Below the axes, in as many columns as fit. The figure grows to make room."""
    labels = list(map(_short, names))
    columns = max(1, _LEGEND_CHARACTERS // (max(map(len, labels)) + 7))
    figure.set_figheight(figure.get_figheight() + _LEGEND_ROW_INCHES * -(-len(labels) // columns))
    figure.legend(
        axes.lines, labels, loc="outside lower center", ncols=columns, frameon=False, fontsize=8
    )
