"""Which charts a result has, and saving them as files for a paper."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from postagger.columns import COLUMNS
from postagger.evaluation.evaluate import Evaluation
from postagger.evaluation.scores import Outcome
from postagger.io.inputs import PathLike
from postagger.io.notices import log
from postagger.io.outputs import OutputPolicy, replace_file
from postagger.model.schema import Epoch
from postagger.report.charts import Chart, Charts

if TYPE_CHECKING:
    from postagger.experiments.ranking import Comparison

_FORMATS = ("pdf", "png")
_LENGTHS = {"1–5": 1, "6–10": 6, "11–20": 11, "21–30": 21, "31–40": 31, "41+": 41}
_FREQUENCIES = {"0": 0, "1": 1, "2–4": 2, "5–19": 5, "20–99": 20, "100+": 100}
# Each chart, by the name of its files: its title and its caption.
_TEXTS = {
    "accuracy": (
        "Accuracy",
        "Bars are 95% intervals, and the band is the best model's. Intervals may overlap "
        "where the paired test still finds a difference.",
    ),
    "speed": ("Accuracy against speed", "Up and to the right is better."),
    "learning-curves": (
        "Accuracy against training data",
        "Each share of the corpus holds all the smaller ones. Bands are 95% intervals.",
    ),
    "dev": ("Dev accuracy by epoch", "The best epoch is kept, unless the last is about as good."),
    "loss": ("Training loss", "With dropout and augmentation on."),
    "gradient-norm": ("Gradient norms", "Each epoch's mean, before clipping."),
    "by-length": ("By sentence length", "Short sentences give little context."),
    "by-frequency": ("By word frequency", "Words seen 0 times are the unseen ones."),
}


class Plots(NamedTuple):
    overview: list[Chart]
    training: list[Chart]
    errors: dict[str, list[Chart]]  # by column


def comparison_plots(result: Comparison) -> Plots:
    entrants, models = result.entrants, result.models
    by_name = sorted(entrants, key=lambda each: each.name)  # so that a setting has one look
    charts = Charts({e.name: e.variant.kind.name if e.variant else e.name for e in by_name})
    figures = {"accuracy": charts.accuracy(models), "speed": charts.speed(models)}
    if with_curves := [model for model in models if "curve" in model]:
        figures["learning-curves"] = charts.learning_curves(with_curves)
    return Plots(
        [Chart(name, *_TEXTS[name], figure) for name, figure in figures.items()],
        _histories(charts, {each.name: each.manifest.history for each in entrants}),
        {result.column: _breakdowns(charts, {each.name: each.outcomes[0] for each in entrants})},
    )


def evaluation_plots(result: Evaluation) -> Plots:
    charts, name = Charts({result.name: result.name}), result.name
    return Plots(
        [],
        _histories(charts, {name: result.tagger.model.manifest.history} if result.tagger else {}),
        {
            column: _breakdowns(charts, {name: outcome}, f"{column}-")
            for column, outcome in result.outcomes.items()
        },
    )


def _histories(charts: Charts, histories: Mapping[str, list[Epoch]]) -> list[Chart]:
    drawn = []
    for key, scale, label in (
        ("dev", 100, "Dev accuracy, all tag columns (%)"),
        ("loss", 1, "Loss per word"),
        ("gradient_norm", 1, "Mean norm"),
    ):
        series = {
            name: [scale * getattr(epoch, key) for epoch in history]
            for name, history in histories.items()
            if history and getattr(history[0], key) is not None
        }
        if series:
            name = key.replace("_", "-")
            drawn.append(Chart(name, *_TEXTS[name], charts.lines(series, "Epoch", label)))
    return drawn


def _breakdowns(charts: Charts, outcomes: Mapping[str, Outcome], prefix: str = "") -> list[Chart]:
    def chart(name: str, bins: dict[str, int], values: Mapping[str, np.ndarray], by: str) -> Chart:
        series = {}
        for model, own in values.items():
            places = np.digitize(own, list(bins.values())) - 1
            shares = [outcomes[model].accuracy(places == number) for number in range(len(bins))]
            series[model] = [None if share is None else 100 * share for share in shares]
        figure = charts.lines(series, by, "Accuracy (%)", list(bins))
        return Chart(prefix + name, *_TEXTS[name], figure)

    lengths = {name: each.lengths.repeat(each.lengths) for name, each in outcomes.items()}
    drawn = [chart("by-length", _LENGTHS, lengths, "Words in the sentence")]
    if counts := {name: o.frequency for name, o in outcomes.items() if o.frequency is not None}:
        drawn.append(chart("by-frequency", _FREQUENCIES, counts, "Times seen in training"))
    return drawn


def _paths(folder: PathLike) -> list[Path]:
    """Those of every chart that any result may have."""
    by_column = (f"{column}-{name}" for column in COLUMNS for name in _TEXTS if "by-" in name)
    return [Path(folder, f"{name}.{each}") for name in (*_TEXTS, *by_column) for each in _FORMATS]


def check_folder(folder: PathLike, policy: OutputPolicy) -> None:
    policy.check_chosen(_paths(folder))


def save_plots(plots: Plots, folder: PathLike) -> None:
    groups = [plots.overview, plots.training, *plots.errors.values()]
    charts = {chart.name: chart for group in groups for chart in group}
    for name, chart in charts.items():
        for file_format in _FORMATS:
            with replace_file(Path(folder, f"{name}.{file_format}")) as stream:
                stream.write(chart.render(file_format))
    log.info("Saved %d charts in %s, each as PDF and PNG.", len(charts), folder)
    if stale := [path.name for path in _paths(folder) if path.stem not in charts and path.exists()]:
        log.warning("These are from an earlier run: %s.", ", ".join(stale))
