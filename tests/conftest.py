import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

import postagger

os.environ.setdefault("OMP_NUM_THREADS", "1")  # the tests run side by side

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = ROOT / "data" / "sample.conllu"
PUBLIC_DATA = ROOT.parent / "shared" / "data"
COMMAND = [sys.executable, "-m", "postagger"]
# Small enough to train in a second, and large enough to learn the sample.
TINY = {"hidden_size": 32, "form_size": 32, "word_size": 16, "affix_size": 8, "char_filters": 8}
TINY |= {"epochs": 15, "learning_rate": 0.02, "dropout": 0.1}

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


def run(*arguments, stdin=b"", status=0, **options):
    """Run the real command. It must exit with `status`, and never with a traceback."""
    given = stdin.encode() if isinstance(stdin, str) else stdin
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=given, capture_output=True, **options
    )
    done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stderr
    return done


def flags(settings):
    return [f"--{name.replace('_', '-')}={value}" for name, value in settings.items()]


def pairs(sentences):
    return [" ".join(map("/".join, zip(s.forms, s.tags(), strict=True))) for s in sentences]


def conllu(*sentences):
    """CoNLL-U from sentences such as `Dogs/NOUN bark/VERB`."""
    blocks = []
    for sentence in sentences:
        words = enumerate((item.rpartition("/") for item in sentence.split(" ")), 1)
        blocks.append(
            "".join(f"{n}\t{w}\t_\t{tag}\t_\t_\t_\t_\t_\t_\n" for n, (w, _, tag) in words)
        )
    return "\n".join(blocks) + "\n"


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
        chosen = TINY
        if kind == "transformer":
            encoder = request.getfixturevalue("tiny_encoder")
            chosen = {"encoder": encoder, "epochs": 30, "learning_rate": 0.004, "batch_size": 150}
        postagger.train(SAMPLE, path := folder / f"{kind}.tagger", kind=kind, threads=1, **chosen)
        return path

    return model_of
