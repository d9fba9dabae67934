"""Tagging a Ray Data dataset, on one machine or many."""

from collections.abc import Sequence
from itertools import accumulate, chain
from typing import Any

from postagger.errors import PostaggerError, UsageError, missing_extra
from postagger.io.inputs import PathLike, plain_suffix
from postagger.tagging.tagger import Tagger, as_tagger

try:
    import pyarrow
    import ray.data
except ImportError:
    raise missing_extra("ray", "Tagging with Ray") from None

_READERS = {"text": "read_text", "jsonl": "read_json", "parquet": "read_parquet"}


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
        tagger = as_tagger(model)
        self._tagger = tagger.with_columns(columns or tagger.columns)
        self._text_field = text_field

    def __call__(self, batch: Any) -> Any:
        table = batch if isinstance(batch, pyarrow.Table) else pyarrow.table(batch)
        if self._text_field not in table.column_names:
            raise PostaggerError(
                f"The data has no {self._text_field!r} column. Set text_field to one of: "
                f"{', '.join(table.column_names)}."
            )
        texts = [text or "" for text in table[self._text_field].to_pylist()]
        documents = list(self._tagger.tag_documents(texts))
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
            "confidence": ((each.confidence for each in sentences), pyarrow.float32()),
        }
        edges = list(accumulate((sum(map(len, found)) for found in documents), initial=0))
        for name, (lists, kind) in fields.items():
            if name in table.column_names:
                raise PostaggerError(
                    f"The data has a {name!r} column, where tags would go. Rename it."
                )
            values = pyarrow.array(list(chain.from_iterable(lists)), kind)
            table = table.append_column(name, pyarrow.ListArray.from_arrays(edges, values))
        return table


def tag_dataset(
    dataset: Any,
    model: PathLike | Tagger = "en",
    *,
    columns: Sequence[str] | None = None,
    text_field: str = "text",
    workers: int | None = None,
) -> Any:
    """The model is opened here and sent to the workers, so they need no copy of its file."""
    tagger = as_tagger(model)
    pool = ray.data.ActorPoolStrategy(size=workers) if workers else ray.data.ActorPoolStrategy()
    return dataset.map_batches(
        TagBatch,
        fn_constructor_args=(tagger.with_columns(columns or tagger.columns), None, text_field),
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
    **options: Any,
) -> None:
    """From text (a document on each line), JSON Lines or Parquet to a new folder of Parquet."""
    implied = {".jsonl": "jsonl", ".json": "jsonl", ".parquet": "parquet", ".txt": "text"}
    format = format or implied.get(plain_suffix(source))
    if format not in _READERS:
        raise UsageError(f"Name the format of {source}: one of {', '.join(_READERS)}.")
    dataset = getattr(ray.data, _READERS[format])(str(source))
    tag_dataset(dataset, model, **options).write_parquet(str(output), mode=ray.data.SaveMode.ERROR)
