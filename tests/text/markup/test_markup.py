import json
from pkgutil import resolve_name
from xml.etree import ElementTree

import pytest

from postagger import PostaggerError
from postagger.text.markup import EXTRACTORS
from support import run


def text_of(format, document, piece=10_000):
    pieces = [document[at : at + piece] for at in range(0, len(document), piece)]
    return "".join(text for text, _ in resolve_name(EXTRACTORS[format])(pieces, "doc"))


@pytest.mark.parametrize("piece", [3, 10_000])
@pytest.mark.parametrize(
    ("format", "document", "lines"),
    [
        (
            "xml",
            "<a><head>Tea</head><p><hi>T</hi>om &amp;\n  Jo&nbsp;go</p></a>",
            ["Tea", "Tom & Jo\xa0go"],
        ),
        ("xml", "<r><name1>Ann</name1>\n<town>Rome</town></r>", ["Ann", "Rome"]),
        (
            "xml",
            "<p><my>Th</my>e cat<your>s</your> <![CDATA[a<b]]><!-- no --></p>",
            ["The cats a<b"],
        ),
        (
            "xml",
            '<TEI><teiHeader>No</teiHeader><p>in\n<lb break="no"/>to<lb/>'
            "<choice><sic>teh</sic><corr>the</corr></choice> <w>a</w><w>b</w></p></TEI>",
            ["into the a b"],
        ),
        (
            "xml",
            "<p><forename>Jo</forename><surname>Lee</surname> <del>ran</del><add>went</add> "
            "<app><rdg>in</rdg><rdg>on</rdg></app> good <style>style</style></p>",
            ["Jo Lee went in good style"],
        ),
        ("markdown", "The <script> tag.[^1]\n\n[^1]: It <b>is</b>.", ["The tag.", "It is."]),
        ("markdown", "---\nNote: this\n\nis text\n\n---\n", ["Note: this", "is text"]),
        ("xml", '<!DOCTYPE p SYSTEM "none.dtd" [<!ENTITY co "Acme">]><p>&co;</p>', ["Acme"]),
        (
            "html",
            "<title>Tea</title><script>a<b</script><ul><li>Un<b>real</b>&hellip;<li>a<br>b<br><br>c"
            "</ul><pre><code>x = 1</code></pre><svg><svg></svg>no</svg><ruby>漢<rt>kan</ruby>字",
            ["Tea", "Unreal…", "a b", "c", "漢字"],
        ),
        (
            "markdown",
            "---\ntitle: No\n---\n# Tea\n\nA **ve**ry [good](http://a.b) `cup`\n&amp; ![x](y)\n\n"
            "```\nno()\n```\n\n| a | b |\n|--|--|\n| c | d |\n",
            ["Tea", "A very good cup &", *"abcd"],
        ),
    ],
)
def test_markup_is_no_text_and_only_a_block_ends_a_line(format, document, lines, piece):
    assert text_of(format, document, piece).split("\n") == lines


def test_xml_reads_no_other_file_and_bounds_its_entities(write):
    other = write("other.txt", "private")
    with pytest.raises(PostaggerError, match="never read"):
        text_of("xml", f'<!DOCTYPE p [<!ENTITY e SYSTEM "{other.as_uri()}">]><p>&e;</p>')
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    with pytest.raises(PostaggerError, match="amplification"):
        text_of("xml", f'<!DOCTYPE p [<!ENTITY e0 "{"x" * 100}">{entities}]><p>&e9;</p>')
    with pytest.raises(PostaggerError, match=r"doc, line 2: .* mismatched tag"):
        text_of("xml", "<p>\n<b></p>")


def test_offsets_count_the_text_without_its_markup(write):
    lines = run("tag", write("a.html", "<h1>Tea</h1> <p>Is <i>hot</i>."), "-f", "jsonl").stdout
    words = [word for line in lines.splitlines() for word in json.loads(line)["words"]]
    assert ["Tea\nIs hot."[w["start"] : w["end"]] for w in words] == ["Tea", "Is", "hot", "."]


def test_vertical_output_keeps_the_elements_and_nests_them(write):
    paragraph = '<p n="&lt;1"><hi>Dogs bark. Big <name>Rex</name></hi> sleeps. <pb/></p>'
    path = write("a.xml", f"<text>{paragraph * 9000}<div/></text>")
    root = ElementTree.fromstring(run("tag", path, "-f", "vertical", "--columns", "upos").stdout)
    paragraphs = root.findall("source_text/p[@n='<1']")
    assert len(paragraphs) == len(root.findall(".//pb")) == 9000
    for each in paragraphs:
        assert [len("".join(hi.itertext()).split()) // 2 for hi in each.findall("s/hi")] == [3, 2]
        assert each.findtext("s/hi/name").split() == ["Rex", "PROPN"]
