from support import conllu, train


def test_test_files_are_never_opened_for_training(write):
    write("c/test.conllu", "1\tbroken\n")
    assert (
        train(write("c/train.conllu", conllu("a/DET", "b/X")).parent).model.manifest.data.words == 1
    )
