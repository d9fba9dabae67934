"""Tagging a Ray Data dataset, on one machine or many."""

import gc
import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate, chain
from pathlib import Path
from typing import Any

from postagger.errors import PostaggerError, UsageError, missing_extra
from postagger.io.inputs import PathLike, Source, plain_suffix, read_lines
from postagger.tagging.tagger import Tagger, as_tagger

try:
    import pyarrow
    import ray.data
    from ray.exceptions import RayTaskError
except ImportError:
    raise missing_extra("ray", "Tagging with Ray") from None

from postagger.integrations.ray_lines import (
    FILE_FIELD,
    LINE_FIELD,
    JsonLines,
    TextLines,
    is_text_or_missing,
)

_FORMATS = ("text", "jsonl", "parquet")
_IMPLIED = {".txt": "text", ".jsonl": "jsonl", ".json": "jsonl", ".parquet": "parquet"}


class TagBatch:
    """A callable for `map_batches(..., batch_format="pyarrow")`. Ray makes one for each worker.

    It adds a list column for each of form, start, end, sentence, the tags and confidence.
    """

    def __init__(
        self,
        model: PathLike | Tagger = "en",
        columns: Sequence[str] | None = None,
        text_field: str = "text",
    ) -> None:
        self._tagger = _tagger(model, columns)
        self._text_field = text_field

    def __call__(self, batch: Any) -> Any:
        table = _as_table(batch)
        documents = list(self._tagger.tag_documents(self._texts(table)))
        sentences = list(chain.from_iterable(documents))
        numbers = ([n] * len(each) for found in documents for n, each in enumerate(found))
        fields: dict[str, tuple[Any, Any]] = {
            "form": ((each.forms for each in sentences), pyarrow.string()),
            "start": ((each.starts for each in sentences), pyarrow.int64()),
            "end": ((each.ends for each in sentences), pyarrow.int64()),
            "sentence": (numbers, pyarrow.int32()),
            **{
                c: ([each.tags(c) for each in sentences], pyarrow.string())
                for c in self._tagger.columns
            },
        }
        if self._tagger.tagsets:
            fields["confidence"] = (each.confidence for each in sentences), pyarrow.float32()
        edges = list(accumulate((sum(map(len, found)) for found in documents), initial=0))
        for name, (lists, kind) in fields.items():
            if name in table.column_names:
                raise PostaggerError(
                    f"The data has a {name!r} column, where tags would go. Rename it."
                )
            values = pyarrow.array(list(chain.from_iterable(lists)), kind)
            table = table.append_column(name, pyarrow.ListArray.from_arrays(edges, values))
        return table

    def _texts(self, table: Any) -> list[str]:
        field = self._text_field
        if field not in table.column_names:
            raise PostaggerError(
                f"The data has no {field!r} column. Set text_field to one of: "
                f"{', '.join(table.column_names)}."
            )
        values = table[field].to_pylist()
        if not all(map(is_text_or_missing, values)):
            raise PostaggerError(
                f"The column {field!r} holds {table[field].type}, not text. "
                "Set text_field to a column of strings."
            )
        return [value if isinstance(value, str) else "" for value in values]


def tag_dataset(
    dataset: Any,
    model: PathLike | Tagger = "en",
    *,
    columns: Sequence[str] | None = None,
    text_field: str = "text",
    workers: int | None = None,
) -> Any:
    """The model is opened here and sent to the workers, so they need no copy of its file."""
    if workers is not None and not (isinstance(workers, int) and workers > 0):
        raise UsageError(f"workers is a number from 1 up, or None for any number, not {workers!r}.")
    pool = ray.data.ActorPoolStrategy(size=workers) if workers else ray.data.ActorPoolStrategy()
    return dataset.map_batches(
        TagBatch,
        fn_constructor_args=(_tagger(model, columns), None, text_field),
        batch_format="pyarrow",
        batch_size=1024,
        compute=pool,
    )


def tag_files(
    source: PathLike,
    output: PathLike,
    model: PathLike | Tagger = "en",
    *,
    format: str | None = None,
    encoding: str | None = None,
    columns: Sequence[str] | None = None,
    text_field: str = "text",
    workers: int | None = None,
    **unknown: object,
) -> None:
    """From text (a document on each line), JSON Lines or Parquet to a new folder of Parquet."""
    if unknown:
        raise UsageError(
            f"tag_files has no option {next(iter(unknown))!r}. "
            "It has: format, encoding, columns, text_field, workers."
        )
    source, output = _for_workers(source), _for_workers(output)
    if _is_local(output) and Path(output).resolve().is_relative_to(Path(source).resolve()):
        raise UsageError(f"{output} would be part of the input {source}. Name a folder elsewhere.")
    dataset = _read(source, format or _IMPLIED.get(plain_suffix(source)), text_field, encoding)
    dataset.context.raise_original_map_exception = True  # or Ray keeps only the traceback's text
    tagged = tag_dataset(dataset, model, columns=columns, text_field=text_field, workers=workers)
    try:
        return _write(tagged, output)
    except RayTaskError as error:
        if not isinstance(error.cause, PostaggerError):
            raise
        problem = error.cause  # without the traceback that Ray puts in its own message
    # The failed job's workers keep their CPUs for as long as anything refers to it.
    del dataset, tagged
    gc.collect()
    raise problem


def _tagger(model: PathLike | Tagger, columns: Sequence[str] | None) -> Tagger:
    if columns is not None and (isinstance(columns, str) or not columns):
        raise UsageError(f"columns is a list such as ['upos'], or None for all, not {columns!r}.")
    tagger = as_tagger(model)
    return tagger.with_columns(columns or tagger.columns)


def _as_table(batch: Any) -> Any:
    """A table from any of Ray's batch formats. In numpy and pandas, NaN is a missing value."""
    if not isinstance(batch, dict):
        return pyarrow.table(batch)
    return pyarrow.table({name: pyarrow.array(v, from_pandas=True) for name, v in batch.items()})


def _read(source: str, format: str | None, text_field: str, encoding: str | None) -> Any:
    if format not in _FORMATS:
        raise UsageError(f"Name the format of {source}: one of {', '.join(_FORMATS)}.")
    if format == "parquet" and encoding is not None:
        raise UsageError("encoding does not apply to Parquet. Leave it out.")
    if text_field in (FILE_FIELD, LINE_FIELD):
        raise UsageError(f"{text_field!r} is where each row's place goes. Use another text_field.")
    list(read_lines(Source(data=b""), encoding))  # an unknown encoding fails here, not in a worker
    try:
        if format == "parquet":
            return ray.data.read_parquet(source, file_extensions=None)
        lines = TextLines if format == "text" else JsonLines
        return ray.data.read_datasource(lines(source, text_field, encoding))
    except FileNotFoundError:
        raise PostaggerError(f"Cannot read {source}: there is no such file or folder.") from None
    except (OSError, ValueError) as error:
        raise PostaggerError(f"Cannot read {source} as {format}: {error}") from error


def _is_local(path: str) -> bool:
    return "://" not in path


def _for_workers(path: PathLike) -> str:
    """Ray's workers do not share the caller's current folder."""
    name = os.fspath(path)
    return os.path.abspath(name) if _is_local(name) else name


def _write(dataset: Any, output: str) -> None:
    if _is_local(output):
        with _new_folder(Path(output)):
            dataset.write_parquet(output)
        return
    try:
        dataset.write_parquet(output, mode=ray.data.SaveMode.ERROR)
    except ValueError as error:
        if "already exists" in str(error):  # Ray has no class for this error
            raise _exists(output) from None
        raise


def _exists(output: PathLike) -> PostaggerError:
    return PostaggerError(f"{output} exists. Name a new folder, or remove it.")


@contextmanager
def _new_folder(folder: Path) -> Iterator[None]:
    """A job that fails leaves no part of its result, which could be taken for the whole."""
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        raise _exists(folder) from None
    except OSError as error:
        raise PostaggerError(f"Cannot write {folder}: {error.strerror}.") from None
    try:
        yield
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
