"""The HTML reports: one file each, with no script and nothing to fetch."""

import platform
from collections.abc import Iterable, Mapping
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from typing import Any

import jinja2

from postagger import __version__
from postagger.columns import COLUMNS
from postagger.evaluation.evaluate import Evaluation
from postagger.experiments.ranking import Comparison
from postagger.forms import printable
from postagger.io.inputs import PathLike
from postagger.io.outputs import OutputPolicy, open_output
from postagger.model.schema import Manifest
from postagger.report import sections, tables
from postagger.report.charts import Chart
from postagger.report.plots import Plots

_LIBRARIES = ("numpy", "onnxruntime", "torch", "scikit-learn", "gensim")


def check_report(path: PathLike, reads: Iterable[PathLike | None]) -> None:
    OutputPolicy(reads).check_typed(path, "an HTML page", (".html", ".htm"))


def write_comparison(result: Comparison, plots: Plots, path: PathLike, command: str = "") -> None:
    outcomes = {each.name: each.outcomes[0] for each in result.entrants}
    manifests = {each.name: each.manifest for each in result.entrants}
    sizes = "{words:,} words, {sentences:,} sentences, SHA-256 {digest}"
    facts = {
        f"{p.capitalize()} set": sizes.format(**result.data[p]) for p in ("train", "dev", "test")
    }
    _write(
        "comparison.html",
        path,
        command,
        facts | {"Seed": result.data["seed"]},
        manifests,
        result=result,
        results=tables.comparison_table(result),
        caption=tables.comparison_caption(result),
        curves=tables.curve_table(result),
        curve_caption=tables.CURVE_CAPTION,
        overview=plots.overview,
        training=plots.training,
        errors=_errors(plots.errors[result.column], outcomes),
    )


def write_evaluation(result: Evaluation, plots: Plots, path: PathLike, command: str = "") -> None:
    manifests = {result.name: result.tagger.model.manifest} if result.tagger else {}
    raw = result.raw
    _write(
        "evaluation.html",
        path,
        command,
        {"Test set": f"SHA-256 {result.digest}"},
        manifests,
        result=result,
        results=tables.f_score_table("From raw text", raw)
        if raw
        else tables.summary_table(result.columns),
        training=plots.training,
        columns={
            column: _errors(plots.errors[column], {result.name: outcome})
            for column, outcome in result.outcomes.items()
        },
    )


def _errors(charts: list[Chart], outcomes: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "charts": charts,
        "has_tags": not COLUMNS[next(iter(outcomes.values())).column].derived,
        "f1": sections.f1_grid(outcomes),
        "confusions": {name: sections.confusion_grid(each) for name, each in outcomes.items()},
        "examples": sections.example_grids(outcomes),
    }


def _write(
    template: str,
    path: PathLike,
    command: str,
    facts: Mapping[str, Any],
    manifests: Mapping[str, Manifest],
    **values: Any,
) -> None:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("postagger.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    versions = [f"postagger {__version__}", f"Python {platform.python_version()}"]
    for name in _LIBRARIES:
        with suppress(PackageNotFoundError):
            versions.append(f"{name} {version(name)}")
    facts = {
        **facts,
        "Versions": ", ".join(versions),
        "System": f"{platform.system()} {platform.machine()}",
    }
    page = environment.get_template(template).render(
        command=command, facts=facts, manifests=manifests, **values
    )
    with open_output(path) as stream:
        stream.write(printable(page, keep="\n").encode())
