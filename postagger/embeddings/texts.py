"""The sentences that vectors are trained on, from raw text or from a corpus."""

import dataclasses
import os
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from postagger.corpus.formats import CORPUS_FORMATS, ReadOptions, detect_format, read_file
from postagger.corpus.sources import find_files, listed
from postagger.errors import does_not_apply
from postagger.forms import plain_forms
from postagger.io.inputs import PathLike, Source, list_inputs, read_text
from postagger.io.notices import log
from postagger.sentence import Sentence
from postagger.tagging.tagger import load
from postagger.text.layouts import SPLIT_ALREADY, check_layout, cut_blocks, split_block
from postagger.text.segmenter.segmenter import Segmenter


def read_sentences(
    inputs: Sequence[PathLike], layout: str | None, model: PathLike | None, options: ReadOptions
) -> Iterator[list[str]]:
    """Raw text is split as `model` does it, or by the rules. A corpus's test part is left out."""
    if layout in CORPUS_FORMATS:
        layout, options = None, dataclasses.replace(options, format=layout)
    check_layout(layout or "text")
    sources = _sources(inputs, layout, options)
    corpora = {source for source in sources if layout is None and _is_corpus(source, options)}
    if options.fields and not corpora:
        raise does_not_apply("--fields", "it is for tables, and this is raw text")
    if model is not None and (layout in SPLIT_ALREADY or corpora.issuperset(sources)):
        raise does_not_apply("-m", "it splits raw text, and these words are split already")
    rules = Segmenter()
    split = partial(split_block, segmenter=lambda: rules) if model is None else load(model).split

    def sentences(source: Source) -> Iterator[Sentence]:
        if source in corpora:
            return read_file(source, options)
        blocks = cut_blocks(read_text(source, options.encoding), layout or "text", eager=False)
        return chain.from_iterable(split(block, spans=False) for block in blocks)

    return (plain_forms(each.forms) for source in sources for each in sentences(source))


def _is_corpus(source: Source, options: ReadOptions) -> bool:
    if options.format or options.fields:
        return True
    # To look at the start of a pipe would use it up.
    can_look = source.path is not None and source.path.is_file()
    return can_look and detect_format(source, options.encoding) is not None


def _sources(inputs: Sequence[PathLike], layout: str | None, options: ReadOptions) -> list[Source]:
    text_folders = [name for name in inputs if layout is not None and os.path.isdir(name)]
    files = find_files([name for name in inputs if name not in text_folders], options)
    if tests := {file.group: None for file in files if file.part == "test"}:
        log.info("By its name, %s is a test set, and is left out.", listed(tests))
    in_folders = [each.source for each in list_inputs(text_folders)] if text_folders else []
    return [file.source for file in files if file.part != "test"] + in_folders
