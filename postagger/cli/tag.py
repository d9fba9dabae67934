from typing import Annotated

from typer import Argument, Context, Option, Typer

from postagger.cli import options
from postagger.corpus.formats import CORPUS_FORMATS, WRITERS
from postagger.text.markup import EXTRACTORS

app = Typer(add_completion=False)


@app.command(cls=options.QuickParsing)
def tag(
    context: Context,
    files: Annotated[
        list[str] | None,
        Argument(metavar="FILE", help="Files or folders. Standard input, if there are none."),
    ] = None,
    text: Annotated[str | None, Option("--text", metavar="TEXT", help="Tag this text.")] = None,
    model: Annotated[
        str | None,
        Option("--model", "-m", metavar="MODEL", help=f"{options.MODEL_HELP} Default: en."),
    ] = None,
    input_format: Annotated[
        str | None,
        Option(
            "--input-format",
            "-i",
            metavar="NAME",
            help="text, paragraphs, lines, tokens, words, "
            f"{', '.join([*EXTRACTORS, *CORPUS_FORMATS])}.",
        ),
    ] = None,
    format: Annotated[
        str | None, Option("--format", "-f", metavar="NAME", help=f"{', '.join(WRITERS)}.")
    ] = None,
    column: options.Column = None,
    columns: Annotated[
        str | None, Option(metavar="A,B", help="Columns to fill, such as upos,xpos.")
    ] = None,
    output: Annotated[
        str | None,
        Option(
            "--output", "-o", metavar="FILE", help="A file, or a folder/ for an output per input."
        ),
    ] = None,
    overwrite: options.Overwrite = False,
    skip_existing: Annotated[
        bool, Option("--skip-existing", help="Tag only the files that have no output yet.")
    ] = False,
    top_k: Annotated[
        int,
        Option(metavar="N", help="Give this many likely tags for each word.", show_default=False),
    ] = 0,
    fill_blanks: Annotated[
        bool, Option("--fill-blanks", help="Keep the tags that the input has, and fill the rest.")
    ] = False,
    lexicon: Annotated[
        str | None, Option(metavar="FILE", help="A word and its allowed tags on each line.")
    ] = None,
    threads: options.Threads = None,
    text_field: Annotated[
        str | None,
        Option(metavar="NAME", help="In JSON Lines or a table, the field of texts. Default: text."),
    ] = None,
    encoding: options.Encoding = "utf-8",
    fields: options.Fields = None,
) -> None:
    """Tag text from files, folders or standard input.

    Examples:
      postagger tag --text "Profits soared at Boeing Co."
      postagger tag article.txt -m wolof.tagger -o article.conllu
      postagger tag reviews.xlsx --text-field body -o words.csv
      postagger tag texts/ -f jsonl --top-k 3 -o tagged/
    """
    from postagger.pipeline.plan import TagRequest, tag_files

    context.params["files"] = files or ()
    tag_files(TagRequest(**context.params))
