import compileall
import os
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

import postagger
from support import LEMMATISED, PUBLIC_DATA, ROOT, SAMPLE, spaced_corpus, tiny

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side
# Where Python is told to write no bytecode, each of the many commands would compile it all anew.
compileall.compile_dir(ROOT / "postagger", quiet=1)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "fuzz",
    deadline=None,
    database=None,
    max_examples=25_000,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    os.environ["POSTAGGER_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def train_on(write):
    """The quickest model from sentences in the notation of `spaced_corpus`, and perhaps text."""

    def train_on(sentences, text=None, **options):
        corpus = write("spaced.conllu", spaced_corpus(*sentences))
        unlabelled = text and write("unlabelled.txt", text)
        holdout = {} if "dev" in options else {"holdout": 0}
        return postagger.train(
            corpus, kind="most-frequent", unlabelled=unlabelled, **holdout, **options
        )

    return train_on


@pytest.fixture(scope="session")
def en():
    return postagger.load()


@pytest.fixture(scope="session")
def sample():
    return postagger.read_corpus(SAMPLE)


@pytest.fixture(scope="session")
def public_data():
    if not PUBLIC_DATA.is_dir():
        pytest.skip("the public corpora are not in ../shared/data")
    return PUBLIC_DATA


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    """A RoBERTa of random weights, with a window of 40 pieces."""
    import torch
    import transformers
    from tokenizers import ByteLevelBPETokenizer, processors

    folder, pieces = tmp_path_factory.mktemp("encoder"), ByteLevelBPETokenizer()
    special = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces.train([str(ROOT / "data" / "sample.txt")], 900, 1, False, special)
    pieces.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    pieces.save(str(folder / "pieces.json"))
    transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(folder / "pieces.json"), pad_token="<pad>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.RobertaConfig(
        vocab_size=900,
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=64,
        max_position_embeddings=42,
        initializer_range=0.1,
    )
    transformers.RobertaModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def model_of(tmp_path_factory, request):
    """The file of a small model of any kind, trained once on the sample."""
    folder = tmp_path_factory.mktemp("models")

    @cache
    def model_of(kind):
        chosen = tiny(kind)
        if kind == "transformer":
            encoder = request.getfixturevalue("tiny_encoder")
            chosen = {"encoder": encoder, "epochs": 30, "learning_rate": 0.004, "batch_size": 150}
        postagger.train(SAMPLE, path := folder / f"{kind}.tagger", kind=kind, threads=1, **chosen)
        return path

    return model_of


@pytest.fixture(scope="session")
def lemmatised(tmp_path_factory):
    """A small corpus with lemmas. Beside it is `m.tagger`, which was trained on all of it."""
    (path := tmp_path_factory.mktemp("lemmas") / "c.conllu").write_text(LEMMATISED, "utf-8")
    postagger.train(path, path.with_name("m.tagger"), kind="svm", holdout=0, threads=1)
    return path


@pytest.fixture(scope="session")
def lemma_model(lemmatised):
    return lemmatised.with_name("m.tagger")
