import gzip

import pytest

import postagger
from postagger import PostaggerError
from postagger.corpus.converting import split_corpus
from postagger.corpus.formats import ReadOptions
from postagger.corpus.parts import read_split
from support import SAMPLE, conllu, pairs, train


def test_test_files_are_never_opened_for_training(write):
    write("c/test.conllu", "1\tbroken\n")
    assert (
        train(write("c/train.conllu", conllu("a/DET", "b/X")).parent).model.manifest.data.words == 1
    )


def split_of(*corpora, **named):
    split = read_split(corpora, ReadOptions(), **named)
    return sorted(pairs(split.train)), pairs(split.dev)


def test_a_glob_is_sorted_into_parts(write):
    files = [write(f"x-ud-{p}.conllu", conllu(f"{p}/X", "b/X")) for p in ("dev", "test", "train")]
    assert split_of(*files) == (["b/X", "train/X"], ["dev/X", "b/X"])


def test_a_file_that_is_named_as_the_test_set_is_not_trained_on_too(write):
    files = [write(f"{name}.conllu", conllu(f"{name}/X", "c/X")) for name in ("news", "mail")]
    assert split_of(*files, test=files[0])[0] == ["c/X", "mail/X"]


def test_a_packed_copy_counts_once(write):
    text = conllu("a/X", "b/X")
    write("c/x.conllu.gz", gzip.compress(text.encode()))
    assert split_of(write("c/x.conllu", text).parent)[0] == ["a/X", "b/X"]


def test_train_in_an_ordinary_name_names_no_part(write, tmp_path):
    for name in ("train_timetables", "recipes", "letters"):
        write(f"c/{name}.conllu", conllu(f"{name}/X"))
    assert split_of(tmp_path / "c")[0] == ["letters/X", "recipes/X", "train_timetables/X"]


def test_two_splits_of_one_corpus_are_not_pooled(tmp_path):
    for seed in (1, 2):
        shares = {"dev": 0.1, "test": 0.1}
        split_corpus(SAMPLE, tmp_path / f"split{seed}", shares, seed, None, ReadOptions())
    for use in (postagger.train, postagger.compare):
        with pytest.raises(PostaggerError, match="two splits"):
            use(tmp_path)
