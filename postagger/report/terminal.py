"""Printing results. Users' text is never read as markup or as control codes."""

import json
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import msgspec

from postagger.columns import COLUMNS
from postagger.forms import printable
from postagger.report import tables
from postagger.report.tables import Table, percent

if TYPE_CHECKING:
    from postagger.evaluation.evaluate import Evaluation
    from postagger.experiments.audit import Suspect
    from postagger.experiments.ranking import Comparison
    from postagger.model.file import ModelFile
    from postagger.model.schema import TrainingData
    from postagger.report.bundled import Described

_TAGS_LISTED, _WORST_LISTED = 60, 8


def print_json(value: Any) -> None:
    text = json.dumps(msgspec.to_builtins(value), indent=2, ensure_ascii=False)
    print(text if text.replace("\n", "").isprintable() else json.dumps(json.loads(text), indent=2))


def _say(text: str = "") -> None:
    print(printable(text))


def _show(table: Table) -> None:
    import rich.box
    import rich.table
    from rich.console import Console
    from rich.text import Text

    console = Console(width=None if sys.stdout.isatty() else 1000)
    headings, rows = table.headings, [list(map(printable, row)) for row in table.rows]
    widths = [max(map(len, cells)) + 2 for cells in zip(headings, *rows, strict=True)]
    # A table too wide for the terminal goes on below, under its labels again.
    groups: list[list[int]] = [list(range(table.labels))]
    for index in range(table.labels, len(headings)):
        if (
            len(groups[-1]) > table.labels
            and sum(widths[n] for n in [*groups[-1], index]) > console.width
        ):
            groups.append(list(range(table.labels)))
        groups[-1].append(index)
    for group in groups:
        drawn = rich.table.Table(box=rich.box.SIMPLE_HEAD, show_edge=False, padding=(0, 1, 0, 0))
        for index in group:
            side: Any = "left" if index < table.labels else "right"
            drawn.add_column(Text(headings[index]), justify=side, overflow="fold")
        for row in rows:
            drawn.add_row(*(Text(row[index]) for index in group))
        console.print(drawn)
        _say()


def print_evaluation(result: Evaluation, *, full: bool = False) -> None:
    """The summary comes last, where the eye is when the printing ends."""
    if result.raw is not None:
        shown = [tables.f_score_table("From raw text", result.raw)]
    elif full:
        shown = [
            table
            for column, scores in result.columns.items()
            for table in (
                tables.f_score_table(column.upper(), scores["tags"]),
                tables.confusion_table({column: scores}),
            )
        ]
    else:
        # A bundle of features, or a lemma, is too rare and too long to earn a row here.
        plain = {c: s for c, s in result.columns.items() if s["tags"] and not COLUMNS[c].bundled}
        plain = plain or result.columns
        count = max(3, _WORST_LISTED // len(plain))
        shown = [tables.worst_table(plain, count), tables.confusion_table(plain, count)]
    if result.raw is None:
        shown.append(tables.summary_table(result.columns))
    for table in shown:
        if table.rows:
            _show(table)
    _say(
        f"{result.name} on {result.words:,} words in {result.sentences:,} sentences, in percent."
        + ("" if full or result.raw else " --full lists every tag.")
    )


def print_comparison(result: Comparison) -> None:
    if curves := tables.curve_table(result):
        _show(curves)
        _say(tables.CURVE_CAPTION)
        _say()
    if result.models:
        _show(tables.comparison_table(result))
        _say(tables.comparison_caption(result))
        _say()
    _say(result.verdict)


def print_model(model: ModelFile) -> None:
    manifest, data = model.manifest, model.manifest.data
    _say(
        f"{model.name}: {manifest.kind}, format {manifest.format}, by postagger {manifest.version}"
    )
    _print_training_data(data, "Trained on")
    _say(f"Licence: {manifest.licence or 'not stated'}")
    for column in manifest.columns:
        score = f", dev accuracy {manifest.dev[column]:.2%}" if column in manifest.dev else ""
        _say()
        if (tags := manifest.tags.get(column)) is None:
            _say(f"{column}: from each word and its tags{score}")
            continue
        listed = tags[: 5 if COLUMNS[column].bundled else _TAGS_LISTED]
        _say(f"{column}: {len(tags)} tags{score}")
        _say(f"  {' '.join(listed)}{' …' * (len(listed) < len(tags))}")
    _say()
    _say("Settings: " + ", ".join(f"{k}={v}" for k, v in manifest.settings.items() if v != ""))
    if manifest.history:
        _say()
        rows = [
            [str(e.epoch), f"{e.loss:.4f}", percent(e.dev), f"{e.gradient_norm:.3f}"]
            for e in manifest.history
        ]
        _show(Table(["Epoch", "Loss", "Dev, all tag columns", "Gradient norm"], rows, labels=0))


def print_bundled_models(models: Sequence[Described]) -> None:
    from postagger.report.bundled import models_table

    _show(models_table(models))
    _say("Accuracy in percent, on the treebank's test set. A dash is a column that a model lacks.")
    _say("Use one by its name, as in `postagger tag -m en`.")


def _print_training_data(data: TrainingData, lead: str) -> None:
    _say(f"{lead} {data.words:,} words in {data.sentences:,} sentences.")
    if data.model_labelled_words is not None:
        _say(f"  With them: {data.model_labelled_words:,} model-labelled words")
    if data.vector_coverage is not None:
        _say(f"  Coverage by pretrained vectors: {data.vector_coverage:.1%}")
    _say(f"  Digest: {data.digest}")
    if data.fine_tuned_from is not None:
        _print_training_data(data.fine_tuned_from, "Before that, on")


def print_statistics(counts: dict[str, Any]) -> None:
    parts = counts["parts"] | ({"total": counts} if len(counts["parts"]) > 1 else {})
    keys = ("sentences", "words", "forms", "longest_sentence")
    rows = [[name, *(f"{part[key]:,}" for key in keys)] for name, part in parts.items()]
    _show(Table(["Part", "Sentences", "Words", "Distinct forms", "Longest sentence"], rows))
    for column, found in counts["columns"].items():
        tags, total = found["tags"], sum(found["tags"].values())
        noun, several = column if COLUMNS[column].derived else "tag", found["ambiguous_forms"]
        _say(f"{column}: {len(tags):,} {noun}s; {several:,} forms have more than one")
        listed = list(tags.items())[: 10 if COLUMNS[column].bundled else 20]
        rows = [[tag, f"{count:,}", percent(count / total)] for tag, count in listed]
        _show(
            Table([noun.title() if len(listed) == len(tags) else "Commonest", "Words", "%"], rows)
        )


def print_word_list(rows: Sequence[dict[str, Any]]) -> None:
    """In plain columns, since rich takes seconds to lay out a whole vocabulary."""
    lines = [list(rows[0]), *([str(value) for value in row.values()] for row in rows)]
    counts, tags = (max(len(line[at]) for line in lines) for at in (2, 1))
    print("\n".join(printable(f"{n:>{counts}}  {tag:<{tags}}  {word}") for word, tag, n in lines))


def print_suspects(suspects: Sequence[Suspect]) -> None:
    for each in suspects:
        _say(
            f"{each.file}:{each.line}: {each.tag} ({each.probability:.1%}) may be "
            f"{each.suggested} ({each.confidence:.1%}): {each.before} [{each.form}] {each.after}"
        )
    if not suspects:
        _say("The cross-validated model agrees with every tag.")
