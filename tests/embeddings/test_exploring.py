from support import GLOVE, SAMPLE, run


def test_neighbours_analogies_and_plots(write, tmp_path):
    path = write("v", GLOVE + "$x^$<b> 1 1 1\n")
    assert run("embed", "analogy", path, "King - man + woman").stdout.startswith("queen\t")
    assert "creek\t" in run("embed", "neighbors", "en", "river", "-n", 30).stdout.lower()
    assert "no vector for 'emperor'" in run("embed", "neighbors", path, "emperor", status=1).stderr
    run(
        "embed",
        "plot",
        path,
        "king",
        "man",
        "$x^$<b>",
        "-o",
        tmp_path / "w.svg",
        "--method=pca",
        "--corpus",
        SAMPLE,
    )
    assert all(
        text in (tmp_path / "w.svg").read_text() for text in (">king<", "$x^$&lt;b&gt;", "NOUN")
    )
    run("embed", "plot", "en", "-n", 20, "-o", tmp_path / "w.png")
    assert (tmp_path / "w.png").read_bytes().startswith(b"\x89PNG")
