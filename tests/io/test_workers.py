from support import PROSE, run


def test_more_workers_give_the_same_bytes(write):
    path = write("big.txt", "".join(f"{PROSE}\nItem {n} follows.\n\n" for n in range(250)))
    one, three = (run("tag", path, "-f", "conllu", "--threads", n).stdout for n in (1, 3))
    assert one == three and one.count("follows\t") == 250
