import os
import sys
from collections.abc import Collection
from pathlib import Path

import click

from postagger.cli import options
from postagger.cli.options import option, path
from postagger.errors import UsageError


@click.command(cls=options.Command)
@click.argument("files", metavar="[FILE]...", type=options.FILE, nargs=-1)
@option("--text", help="Tag this text.")
@path("--model", "-m", metavar="MODEL", default="en", help="A .tagger file, or en (the default).")
@option(
    *("--input-format", "-i"),
    help="text, paragraphs, lines, tokens, jsonl, or a corpus format such as conllu.",
)
@option("--format", "-f", help="slash, conllu, tsv or jsonl.")
@options.column
@options.comma_list("--columns", help="Columns to fill, such as upos,xpos.")
@path("--output", "-o", help="A file, or a folder/ for one output per input.")
@option("--top-k", type=options.COUNT, default=0, help="Give this many likely tags for each word.")
@path("--lexicon", help="A word and its allowed tags on each line.")
@options.threads
@option("--text-field", default="text", help="With -i jsonl: the field to tag.  [default: text]")
@options.encoding
@options.fields
def tag(
    files: tuple[str, ...],
    text: str | None,
    model: str,
    input_format: str | None,
    format: str | None,
    column: str | None,
    columns: list[str] | None,
    output: str | None,
    top_k: int,
    lexicon: str | None,
    threads: int | None,
    text_field: str,
    encoding: str,
    fields: str | None,
) -> None:
    """Tag text from files, folders or standard input.

    \b
    Examples:
      postagger tag --text "Profits soared at Boeing Co."
      postagger tag article.txt -m wolof.tagger -o article.conllu
      postagger tag texts/ -f jsonl --top-k 3 -o tagged/
    """
    from postagger.corpus.writing import output_format
    from postagger.io.inputs import Source
    from postagger.io.outputs import check_output
    from postagger.model.file import model_path, open_model
    from postagger.pipeline import streaming
    from postagger.pipeline import tasks as inputs
    from postagger.pipeline.rendering import Renderer
    from postagger.tagging.lexicon import read_lexicon
    from postagger.tagging.tagger import Tagger

    if text is not None and files:
        raise UsageError("Give files or --text, not both.")
    sources = streaming.list_inputs(files or ["-"])
    if text is not None:
        sources = [(Source(data=os.fsencode(text)), Path("text"))]
    layouts = [inputs.input_format(input_format, source) for source, _ in sources]
    usual = layouts[0] if set(layouts) in ({"conllu"}, {"jsonl"}) else "slash"
    format = output_format(format, output, usual)
    if top_k and format == "conllu":
        raise UsageError("CoNLL-U has no place for --top-k. Use -f jsonl, tsv or slash.")
    outputs: list[Path] | list[str | None] = [output] * len(sources)
    to_folder = output is not None and (output.endswith(("/", os.sep)) or os.path.isdir(output))
    if output is not None and to_folder:
        outputs = streaming.name_outputs(sources, Path(output), format)
    elif output is not None:
        check_output(output, [*(source.path for source, _ in sources), model_path(model), lexicon])

    opened = open_model(model)
    tagsets = opened.manifest.tags
    main, shown = _columns(format, column, columns, tagsets)
    tagger = Tagger(opened, [main, *shown], read_lexicon(lexicon, tagsets) if lexicon else None)
    terminal = output in (None, "-") and sys.stdout.isatty()
    colour = terminal and not os.environ.get("NO_COLOR")
    jobs = (
        inputs.read_jobs(source, layout, encoding if text is None else "utf-8", fields)
        for (source, _), layout in zip(sources, layouts, strict=True)
    )
    renderer = Renderer(tagger, format, shown, top_k, terminal, colour, text_field)
    streaming.tag_streams(zip(outputs, jobs, strict=True), renderer, threads, skip_bad=to_folder)


def _columns(
    format: str, column: str | None, columns: list[str] | None, available: Collection[str]
) -> tuple[str, list[str]]:
    """The column that confidence is for, and those that are written."""
    main = column.lower() if column else next(iter(columns or available))
    defaults = {
        "conllu": list(available),
        "jsonl": [each for each in available if each != "feats" or each == main],
    }
    return main, [main] if format == "slash" else columns or defaults.get(format, [main])
