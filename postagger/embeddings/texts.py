"""The sentences that vectors are trained on, from raw text or from a corpus."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from postagger.corpus.formats import FORMATS, ReadOptions, read_file
from postagger.corpus.sources import find_parts, format_of
from postagger.forms import plain_forms
from postagger.io.inputs import PathLike, Source, files_under, read_text
from postagger.tagging.tagger import load
from postagger.text.layouts import check_layout, cut_blocks, split_block
from postagger.text.segmenter.segmenter import Segmenter


def read_sentences(
    inputs: Sequence[PathLike], layout: str | None, model: PathLike | None, options: ReadOptions
) -> Iterator[list[str]]:
    """Raw text is split as `model` does it, or by the rules. A corpus's test part is left out."""
    if layout in FORMATS:
        layout, options = None, dataclasses.replace(options, format=layout)
    check_layout(layout or "text")
    rules = Segmenter()
    split = partial(split_block, segmenter=lambda: rules) if model is None else load(model).split
    for name in inputs:
        for source in _sources(name, layout, options):
            if layout is None and (options.format or (source.path and format_of(source, options))):
                yield from (plain_forms(each.forms) for each in read_file(source, options))
                continue
            pieces = read_text(source, options.encoding)
            for block in cut_blocks(pieces, layout or "text", eager=False):
                yield from (plain_forms(each.forms) for each in split(block, spans=False))


def _sources(name: PathLike, layout: str | None, options: ReadOptions) -> list[Source]:
    if layout is not None and os.path.isdir(name):
        return list(map(Source, files_under(Path(name))))
    parts = find_parts(name, options)
    return [source for part, sources in parts.items() if part != "test" for source in sources]
