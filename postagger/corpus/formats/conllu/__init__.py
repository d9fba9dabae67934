"""CoNLL-U, CoNLL-U Plus and CoNLL-X."""

from postagger.corpus.formats.base import Format, Writer
from postagger.corpus.formats.conllu.reading import detect, read_conllu
from postagger.corpus.formats.conllu.writing import ConlluSink, with_distinct_ids, write_conllu

FORMATS = (
    Format(
        name="conllu",
        suffixes=(".conllu", ".conllup"),
        detect=detect,
        read=read_conllu,
        cut_at="blank line",
        takes_fields=True,
        tagged_as="conllu",
        writer=Writer(
            write=write_conllu,
            suffixes=(".conllu", ".conllup", ".conll", ".txt"),
            columns="all",
            has_spacing=True,
            harmonise=with_distinct_ids,
            sink=ConlluSink,
        ),
    ),
    Format(name="conllx", read=read_conllu, takes_fields=True),
)
