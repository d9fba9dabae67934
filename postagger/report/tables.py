"""Results as rows of text, which the terminal, Markdown, LaTeX and the page all lay out."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from postagger.columns import COLUMNS
from postagger.forms import printable

if TYPE_CHECKING:
    from postagger.experiments.ranking import Comparison

_LATEX = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "–": "--",
    "±": r"$\pm$",
}

CURVE_CAPTION = "Test accuracy in percent, after training on nested shares of the corpus."


class Table(NamedTuple):
    """The first `labels` columns hold names, and the rest numbers."""

    headings: list[str]
    rows: list[list[str]]
    labels: int = 1


def percent(share: float | None) -> str:
    return "–" if share is None else f"{100 * share:.2f}"


def comparison_table(result: Comparison) -> Table:
    cells: dict[str, Any] = {
        "Model": lambda m: m["name"],
        "Accuracy": lambda m: percent(m["accuracy"]),
        "95% interval": lambda m: "–".join(map(percent, m["interval"])),
        "Seed SD": lambda m: percent(m.get("seed_deviation")),
        "p": lambda m: _p_value(m["p_value"], "best"),
        "Dev": lambda m: "*" * m.get("picked", False) + percent(m["dev_accuracy"]),
        "p to pick": lambda m: _p_value(m.get("p_value_against_pick"), "–"),
        "Span F1": lambda m: percent(m.get("span_f1")),
        "Unseen": lambda m: percent(m["unseen_accuracy"]),
        "Ambiguous": lambda m: percent(m["ambiguous_accuracy"]),
        "Macro F1": lambda m: percent(m["macro_f1"]),
        "Train s": lambda m: "–" if m["train_seconds"] is None else f"{m['train_seconds']:.1f}",
        "Words/s": lambda m: f"{float(format(m['words_per_second'], '.3g')):,.0f}",
        "MB": lambda m: f"{m['size_bytes'] / 1e6:.2f}",
    }
    if result.data["seeds"] == 1:
        del cells["Seed SD"]
    if not _is_varied(result):
        del cells["Dev"], cells["p to pick"]
    if not COLUMNS[result.column].marks_spans:
        del cells["Span F1"]
    return Table(list(cells), [[cell(model) for cell in cells.values()] for model in result.models])


def _is_varied(result: Comparison) -> bool:
    return any("varied" in model for model in result.models)


def curve_table(result: Comparison) -> Table | None:
    curves = {
        model["name"]: {point["words"]: point["accuracy"] for point in model["curve"]}
        for model in result.models
        if "curve" in model
    }
    sizes = sorted({words for curve in curves.values() for words in curve})
    rows = [[name, *(percent(curve.get(n)) for n in sizes)] for name, curve in curves.items()]
    return Table(["Training words", *(f"{words:,}" for words in sizes)], rows) if rows else None


def _p_value(p: float | None, otherwise: str) -> str:
    return otherwise if p is None else "<0.01" if p < 0.01 else f"{p:.3f}"


def comparison_caption(result: Comparison) -> str:
    data = result.data
    caption = (
        f"{result.column.upper()} accuracy in percent on {data['test']['words']:,} test words"
        + (f", after training on {data['share']:.3g} of the corpus" if data["share"] < 1 else "")
        + (f", by {data['folds']}-fold cross-validation" if data["folds"] else "")
        + (f", as the mean of {data['seeds']} seeds" if data["seeds"] > 1 else "")
        + ". Intervals resample sentences; p is from a paired permutation test against the best, "
        "with Holm's correction."
    )
    if _is_varied(result):
        caption += (
            " Each kind's setting is picked on the dev set and marked *, and only a pick can be "
            "the best. The second p tests any other setting against its kind's pick."
        )
    if repeated := data["test_sentences_in_training"]:
        caption += (
            f" {repeated:,} of {data['test']['sentences']:,} test sentences also occur in training."
        )
    if any(model["train_seconds"] is None for model in result.models):
        caption += " A saved model may have seen the test sentences in its own training."
    return " ".join([caption, *data["remarks"]])


def markdown(result: Comparison) -> str:
    def escape(text: str) -> str:
        return re.sub(r"([\\`*_\[\]<>|&~$])", r"\\\1", printable(text))

    def lay_out(table: Table) -> str:
        rule = [":--", *["--:"] * (len(table.headings) - 1)]
        rows = (table.headings, rule, *table.rows)
        return "\n".join(f"| {' | '.join(map(escape, row))} |" for row in rows)

    parts = [lay_out(comparison_table(result)), escape(result.verdict)]
    parts.append(escape(comparison_caption(result)))
    if curves := curve_table(result):
        parts += [lay_out(curves), CURVE_CAPTION]
    return "\n\n".join(parts)


def latex(result: Comparison) -> str:
    """Tables for the booktabs package."""
    caption = f"{result.verdict} {comparison_caption(result)}"
    parts = [_latex_table(comparison_table(result), caption)]
    if curves := curve_table(result):
        parts.append(_latex_table(curves, CURVE_CAPTION))
    return "\n\n".join(parts)


def _latex_table(table: Table, caption: str) -> str:
    def escape(text: str) -> str:
        return printable(text).translate(str.maketrans(_LATEX))

    header, *body = (" & ".join(map(escape, row)) + r" \\" for row in (table.headings, *table.rows))
    return "\n".join(
        [
            *(r"\begin{table*}", r"\centering\footnotesize\setlength{\tabcolsep}{3pt}"),
            rf"\begin{{tabular}}{{l{'r' * (len(table.headings) - 1)}}}",
            *(r"\toprule", header, r"\midrule", *body, r"\bottomrule", r"\end{tabular}"),
            rf"\caption{{{escape(caption)}}}",
            r"\end{table*}",
        ]
    )


def summary_table(columns: Mapping[str, Mapping[str, Any]]) -> Table:
    names = {
        "accuracy": "Accuracy",
        "unseen_accuracy": "Unseen",
        "ambiguous_accuracy": "Ambiguous",
        "sentence_accuracy": "Sentences",
        "macro_f1": "Macro F1",
        "span_f1": "Span F1",
        "calibration_error": "ECE",
    }
    shown = [key for key in names if any(each.get(key) is not None for each in columns.values())]
    rows = [[name, *(percent(each.get(key)) for key in shown)] for name, each in columns.items()]
    return Table(["Column", *map(names.__getitem__, shown)], rows)


def f_score_table(heading: str, scores: Mapping[str, Mapping[str, float]]) -> Table:
    counted = all("support" in each for each in scores.values())
    rows = [
        [name, *(percent(each[key]) for key in ("precision", "recall", "f1"))]
        + ([f"{each['support']:,}"] if counted else [])
        for name, each in scores.items()
    ]
    return Table([heading, "Precision", "Recall", "F1", *["Words"] * counted], rows)


def confusion_table(columns: Mapping[str, Mapping[str, Any]], count: int | None = None) -> Table:
    rows = [
        [column, each["gold"], each["predicted"], f"{each['count']:,}"]
        for column, scores in columns.items()
        for each in scores["confusions"][:count]
    ]
    return Table(["Column", "Gold", "Taken for", "Words"], rows, labels=3)


def worst_table(columns: Mapping[str, Mapping[str, Any]], count: int) -> Table:
    """For each column, the gold tags with the most errors."""
    rows = []
    for column, scores in columns.items():
        tags = scores["tags"]
        errors = {tag: round(own["support"] * (1 - own["recall"])) for tag, own in tags.items()}
        worst = sorted(filter(errors.get, errors), key=lambda tag: -errors[tag])[:count]
        rows += [
            [
                column,
                tag,
                *(percent(tags[tag][key]) for key in ("recall", "f1")),
                f"{errors[tag]:,}",
            ]
            for tag in worst
        ]
    return Table(["Column", "Worst tags", "Recall", "F1", "Errors"], rows, labels=2)
