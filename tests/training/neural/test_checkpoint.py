import os
import signal
import subprocess

import pytest

from postagger import PostaggerError
from support import COMMAND, SAMPLE, TINY, flags, train


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_a_resumed_run_equals_an_unbroken_one(stop, model_of, tmp_path, sample):
    model, settings = tmp_path / "m.tagger", {"epochs": 10, "patience": 0}
    model.write_bytes(old := model_of("nb").read_bytes())
    command = [*COMMAND, "train", SAMPLE, "-o", model, "--threads=1", *flags(TINY | settings)]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=restore
    ) as process:
        next(line for line in process.stderr if line.startswith("epoch 2/"))
        process.send_signal(getattr(signal, stop))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode and model.read_bytes() == old

    with pytest.raises(PostaggerError, match=r"dropout \(was 0.1, now 0.2\)"):
        train(output=model, resume=True, dropout=0.2, **settings)
    with pytest.raises(PostaggerError, match="training data"):
        train(sample[1:], model, resume=True, **settings)
    train(output=model, resume=True, **settings)
    train(output=tmp_path / "unbroken.tagger", **settings)
    assert model.read_bytes() == (tmp_path / "unbroken.tagger").read_bytes()
    assert not list(tmp_path.glob("*.checkpoint"))
    with pytest.raises(PostaggerError, match="no checkpoint"):
        train(output=model, resume=True)
