"""With no -m, input that is plainly not English is refused, and nothing else is."""

import json

import pytest

from postagger import PostaggerError
from postagger.pipeline.plan import TagRequest, tag_files
from support import PROSE, ROOT, conllu, run

GERMAN = (
    "Am Morgen ging die alte Frau mit ihrem Hund zum Fluss, weil es dort noch kühl war. "
    "Sie setzte sich auf eine Bank und sah den Booten zu, die langsam nach Süden fuhren. "
    "Niemand hatte ihr gesagt, dass die Brücke seit gestern gesperrt ist, und so musste sie "
    "später einen langen Umweg durch das Dorf machen.\n\n"
)
POLISH = (
    "Rano stara kobieta poszła z psem nad rzekę, bo tam było jeszcze chłodno. Usiadła na ławce i "
    "patrzyła, jak łodzie płyną na południe. Nikt jej nie powiedział, że most jest od wczoraj "
    "zamknięty, więc po południu musiała iść przez całą wieś, ale to nie był dla niej problem."
)
CHINESE = "早上老太太带着狗去了河边，因为那里还很凉快。她坐在长椅上看着小船慢慢向南驶去。" * 6
NAMES = (
    "Juan de la Cruz\nMaría del Carmen de los Santos\nPedro Ruiz y Picasso\nAna de las Heras\n"
    "San Juan en el Monte\nVilla por la Paz\nSanta Cruz con Sierra\nLuis van der Berg\n"
) * 9


@pytest.fixture
def tag(tmp_path):
    def tag(*files, **options):
        output = tmp_path / "tagged.tsv"
        tag_files(TagRequest(files=files, output=str(output), format="tsv", threads=1, **options))
        return output.read_text(encoding="utf-8")

    return tag


def test_the_command_stops_before_it_writes(write, tmp_path):
    done = run("tag", "-f", "csv", stdin=f"Titel\n\n{GERMAN.strip()}", status=1)
    assert not done.stdout and "not seem to be in English" in done.stderr
    run("tag", write("in/a.txt", GERMAN).parent, "-o", f"{tmp_path}/out/", status=1)
    assert not list(tmp_path.glob("out/*"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("titled.txt", f"Titel\n\n{GERMAN.strip()}"),
        ("page.html", f"<html><script>the and of to is it</script><p>{GERMAN}</p></html>"),
        ("texts.jsonl", json.dumps({"text": GERMAN, "summary": PROSE}) + "\n"),
        ("words.conllu", conllu(" ".join(f"{word}/_" for word in GERMAN.split()))),
    ],
)
def test_every_sort_of_input_is_checked_unless_a_model_is_named(tag, write, name, content):
    with pytest.raises(PostaggerError, match="-m en"):
        tag(write(name, content))
    assert "Umweg" in tag(write(name, content), model="en")


@pytest.mark.parametrize("text", [POLISH, CHINESE], ids=["Polish", "Chinese"])
def test_a_language_with_no_model_is_told_how_to_train_one(tag, text):
    with pytest.raises(PostaggerError, match=r"not seem to be in English.*postagger train"):
        tag(text=text)


@pytest.mark.parametrize(
    "text",
    [
        NAMES,
        "Иван Петров\nОльга Смирнова\nАнна Кузнецова\n" * 20,
        (ROOT / "postagger" / "tagging" / "scorers" / "lattice.py").read_text(encoding="utf-8"),
        "x = a + i; y = o - u; z = w * v; k = s / e; " * 20,
        "omg lol dat ting iz so lit fam, u no wat im sayin? ya boi finna dip, ima b l8 tho " * 8,
        "王伟\n李娜\n张敏\n刘洋\n" * 20,
        "Правительство вчера утвердило долгосрочную государственную программу развития " * 2,
        "Guten Morgen, wie geht es dir?",
        GERMAN * 5 + PROSE,
    ],
    ids=[
        "names",
        "Russian names",
        "code",
        "letters",
        "slang",
        "Chinese names",
        "short Russian",
        "short",
        "a foreign opening",
    ],
)
def test_what_is_not_plainly_foreign_is_tagged(tag, text):
    assert tag(text=text).startswith(text[0])


@pytest.mark.parametrize("english", [PROSE.split("\n\n"), ["Love it!", "Works well."]])
def test_a_stray_document_is_tagged_with_the_rest(tag, write, english):
    documents = [GERMAN * 900, *english]
    lines = "".join(json.dumps({"text": each}) + "\n" for each in documents)
    files = [write(f"in/{number}.txt", each) for number, each in enumerate(documents)]
    for given in (write("texts.jsonl", lines), files[0].parent):
        assert tag(given).count("Umweg") == 900


def test_an_error_in_a_file_that_was_read_ahead_still_costs_only_that_file(write, tmp_path):
    write("in/a.txt", b"caf\xe9")
    folder = write("in/b.txt", "Cats sleep.").parent
    assert "--encoding" in run("tag", folder, "-o", f"{tmp_path}/out/", status=1).stderr
    assert [each.name for each in (tmp_path / "out").iterdir()] == ["b.txt"]
