import random

from support import SAMPLE, run


def test_audit_finds_planted_errors_with_their_lines(write):
    lines = SAMPLE.read_text(encoding="utf-8").split("\n")
    planted = random.Random(0).sample(
        [n for n, line in enumerate(lines) if "\tthe\t_\tDET" in line], 3
    )
    for number in planted:
        lines[number] = lines[number].replace("DET", "VERB")
    path = write("c.conllu", "\n".join(lines))
    listed = run("corpus", "audit", path, "--top", 30).stdout
    assert all(f"{path}:{number + 1}: VERB" in listed for number in planted)
