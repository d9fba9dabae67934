"""The `tag` job: choose formats, columns and outputs, check them all, and only then begin."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from postagger.columns import TAG_COLUMNS, column_names, one_column, usual_columns
from postagger.corpus.formats import FORMATS, WRITERS, lines_of, output_format
from postagger.corpus.formats.base import Origin
from postagger.corpus.formats.sinks import Target
from postagger.errors import PostaggerError, UsageError, does_not_apply
from postagger.io.inputs import Input, PathLike, Source, list_inputs, without_compression
from postagger.io.notices import log, silenced
from postagger.io.outputs import OutputPolicy, is_stream
from postagger.io.workers import usable_cores
from postagger.model.catalogue import DEFAULT_MODEL, model_path
from postagger.model.file import open_model
from postagger.pipeline.foreign import Lookahead, refuse_foreign
from postagger.pipeline.rendering import Renderer
from postagger.pipeline.streaming import Destination, Stream, tag_streams
from postagger.pipeline.tasks import input_format, parsed, read_tasks
from postagger.sentence import filled_columns
from postagger.tagging.lexicon import read_lexicon
from postagger.tagging.tagger import Tagger


@dataclass(frozen=True, kw_only=True)
class TagRequest:
    """The options of `postagger tag`."""

    files: Sequence[PathLike] = ()
    text: str | None = None
    model: PathLike | None = None
    lexicon: PathLike | None = None
    input_format: str | None = None
    encoding: str = "utf-8"
    fields: str | None = None
    text_field: str | None = None
    output: str | None = None
    format: str | None = None
    column: str | None = None
    columns: str | None = None
    top_k: int = 0
    fill_blanks: bool = False
    overwrite: bool = False
    skip_existing: bool = False
    threads: int | None = None

    @property
    def chosen_model(self) -> PathLike:
        return DEFAULT_MODEL if self.model is None else self.model

    @property
    def to_folder(self) -> bool:
        output = self.output or ""
        return output.endswith(("/", os.sep)) or os.path.isdir(output)


def tag_files(request: TagRequest) -> None:
    inputs = _inputs(request)
    read_as = {each: input_format(request.input_format, each.source) for each in inputs}
    formats = set(read_as.values())
    format = output_format(
        request.format,
        None if request.to_folder else request.output,
        _usual_format(request, formats),
    )
    _refuse_unused_options(request, formats, format)
    writer, has_choice = WRITERS[format], request.column or request.columns
    if request.fill_blanks and writer.columns in ("one", "main") and not has_choice:
        request = replace(request, column=_partly_filled(request, inputs[0], read_as[inputs[0]]))
    renderer = _renderer(request, format)
    target = Target(
        renderer.columns,
        has_alternatives=bool(request.top_k),
        is_terminal=renderer.terminal and not writer.write_for_terminal,
    )

    reads = [each.source.path or "-" for each in inputs if each.source.data is None]
    policy = OutputPolicy(
        [*reads, model_path(request.chosen_model), request.lexicon], overwrite=request.overwrite
    )
    if request.to_folder:
        destinations = _in_folder(request, inputs, writer.suffixes[0], policy, target)
    else:
        policy.check_typed(request.output, format, writer.suffixes)
        # Ids that we give must not meet those of a file that is retagged into the same output.
        prefix = "text-" if format in formats and len(formats) > 1 else ""
        target = target._replace(id_prefix=prefix, has_several_files=len(inputs) > 1)
        destinations = [(each, Destination(request.output, target)) for each in inputs]

    streams, readers = [], []
    for each, destination in destinations:
        source, name = each.source, each.source.name
        origin = Origin(
            name,
            fields=request.fields,
            text_field=request.text_field,
            needs_tags=False,
            keeps_tags=request.fill_blanks,
        )
        tasks = read_tasks(
            source, read_as[each], request.encoding, origin, with_marks=writer.has_elements
        )
        readers.append(Lookahead(tasks, source))
        streams.append(Stream(name if source.path else str(each.name), readers[-1], destination))
    if request.model is None:
        refuse_foreign(readers)
    tag_streams(streams, renderer, request.threads, skip_bad=request.to_folder)


def _usual_format(request: TagRequest, read_as: set[str]) -> str:
    """The one that keeps all that the input has. A table of words that -i names gives `slash`."""
    usual = {FORMATS[name].tagged_as if name in FORMATS else None for name in read_as}
    is_plain_table = request.input_format in ("tsv", "csv")
    if len(usual) > 1 or (is_plain_table and not (request.text_field or request.fill_blanks)):
        return "slash"
    return usual.pop() or "slash"


def _partly_filled(request: TagRequest, first: Input, format: str) -> str | None:
    """The column that the input has begun, where the output shows only one."""
    if first.source.path is None or is_stream(first.source.path):
        raise UsageError("With --fill-blanks on a pipe, name the column to write with -c.")
    origin = Origin(first.source.name, fields=request.fields, needs_tags=False, keeps_tags=True)
    with silenced(), closing(lines_of(first.source, request.encoding, format)) as lines:
        sentences = next(parsed(format, [], lines, origin), []) if format in FORMATS else []
    assert isinstance(sentences, list)
    return next(iter(filled_columns(sentences, TAG_COLUMNS)), None)


def _inputs(request: TagRequest) -> list[Input]:
    if request.text is not None:
        if request.files:
            raise UsageError("Give files or --text, not both.")
        return [Input(Source(data=os.fsencode(request.text)), Path("text"))]
    for path in request.files:
        if path != "-" and not os.path.exists(path):
            raise PostaggerError(f"There is no file {path}. To tag these words, use --text.")
    inputs = []
    folder = Path(request.output or "").resolve()
    for path in request.files or ["-"]:
        # An output folder inside an input folder holds an earlier run's results, and no input.
        inside = request.to_folder and Path(path).resolve() in folder.parents
        inputs += [
            each
            for each in list_inputs([path])
            if not (inside and each.source.path and folder in each.source.path.resolve().parents)
        ]
    return inputs


def _refuse_unused_options(request: TagRequest, read_as: set[str], format: str) -> None:
    readers = [FORMATS[name] for name in read_as & FORMATS.keys()]
    if request.fields is not None and not any(each.takes_fields for each in readers):
        raise does_not_apply("--fields", "it is for tables, whose format -i names")
    if request.text_field is not None and not any(each.read_documents for each in readers):
        raise does_not_apply(
            "--text-field", "it is for JSON Lines and tables, whose format -i names"
        )
    if request.text_field is not None and request.fields is not None:
        raise does_not_apply("--fields", "it is for a table of words, and not one of texts")
    if request.fill_blanks and (not readers or request.text_field is not None):
        raise does_not_apply("--fill-blanks", "raw text has no tags to keep")
    if not WRITERS[format].is_text and request.output in (None, "-") and sys.stdout.isatty():
        raise UsageError(f"{format} is not for a terminal. Name a file with -o.")
    if request.text is not None and request.encoding != "utf-8":
        raise does_not_apply("--encoding", "it is for files, not for --text")
    if request.top_k < 0:
        raise UsageError("--top-k must be 0 or more.")
    if request.top_k and not WRITERS[format].has_alternatives:
        raise does_not_apply("--top-k", f"{format} has no place for it; use -f csv or jsonl")
    if request.overwrite and request.skip_existing:
        raise UsageError("Give --overwrite or --skip-existing, not both.")
    if request.skip_existing and not request.to_folder:
        raise does_not_apply("--skip-existing", "it is for an output folder, as in -o tagged/")
    if request.overwrite and is_stream(request.output):
        raise does_not_apply("--overwrite", "the output is not a file")
    if request.threads is not None:
        usable_cores(request.threads)  # refuses a number that is out of range


def _renderer(request: TagRequest, format: str) -> Renderer:
    model = open_model(request.chosen_model)
    main, shown = _columns(request, format, available := model.manifest.columns)
    lexicon = None if request.lexicon is None else read_lexicon(request.lexicon, model.manifest)
    terminal = request.output in (None, "-") and sys.stdout.isatty()
    colour = terminal and not os.environ.get("NO_COLOR")
    tagger = Tagger(model, [main, *shown], lexicon)
    # Where all columns are written unasked, lemmas that the input has are worth more than ours.
    keeps = WRITERS[format].columns == "all" and request.columns is None
    kept = available if request.fill_blanks else model.manifest.derived if keeps else []
    return Renderer(tagger, format, tuple(shown), kept, request.top_k, terminal, colour)


def _columns(request: TagRequest, format: str, available: list[str]) -> tuple[str, list[str]]:
    """The main column, which confidence and alternatives are for, and those that are written."""
    writer = WRITERS[format]
    named, listed = one_column(request.column), column_names(request.columns)
    main = (named or [c for c in listed if c in TAG_COLUMNS] or listed or available)[0]
    if writer.columns == "one" and listed not in ([], [main]):
        raise does_not_apply("--columns", f"{format} shows one column; use -c, or -f tsv")
    usual = usual_columns(available)
    by_default = {"all": available, "usual": [c for c in available if c in (*usual, main)]}
    shown = listed or by_default.get(writer.columns, [main])
    picks_what_is_shown = shown == [main] and (not listed or listed == named)
    if request.top_k and main not in TAG_COLUMNS:
        raise does_not_apply("--top-k", f"a {main} has no alternatives")
    has_confidence = writer.has_spans_and_confidence and main in TAG_COLUMNS
    if named and not (picks_what_is_shown or request.top_k or has_confidence):
        raise does_not_apply("-c", f"in this {format} output, --columns says what is written")
    return main, shown


def _in_folder(
    request: TagRequest, inputs: Sequence[Input], suffix: str, policy: OutputPolicy, target: Target
) -> list[tuple[Input, Destination]]:
    """An output for each input that is to be tagged, none of which is another's too."""
    folder = Path(request.output or "")
    paths = {each: folder / without_compression(each.name).with_suffix(suffix) for each in inputs}
    if request.skip_existing:
        # Where outputs lie among the inputs, those of an earlier run are not inputs of this one.
        paths = {each: path for each, path in paths.items() if not _is_same(each.source.path, path)}
    owners: dict[Path, Input] = {}
    for each, path in paths.items():
        if (other := owners.setdefault(path.resolve(), each)) != each:
            if any(_is_same(one.source.path, path) for one in (each, other)):
                continue  # the policy refuses that, in better words
            raise PostaggerError(
                f"The output for {each.source.name} would be {path}, which is the output for "
                f"{other.source.name} too. Tag them into different folders, or rename one."
            )
    if request.skip_existing:
        left = {each: path for each, path in paths.items() if not path.exists()}
        log.info("%d of %d files are tagged already.", len(paths) - len(left), len(paths))
        paths = left
    policy.check_chosen(paths.values(), ", or --skip-existing to tag only the rest")
    stems = {path: path.relative_to(folder).with_suffix("").as_posix() for path in paths.values()}
    return [
        (each, Destination(path, target._replace(id_prefix=f"{stems[path]}-")))
        for each, path in paths.items()
    ]


def _is_same(source: Path | None, output: Path) -> bool:
    return source is not None and source.resolve() == output.resolve()
