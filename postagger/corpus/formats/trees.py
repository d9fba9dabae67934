"""Penn trees, of which only the leaves and their tags are kept."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from postagger.corpus.formats.base import Format, Origin, Sample
from postagger.corpus.formats.slash import unescape
from postagger.corpus.limits import DEEPEST_TREE
from postagger.corpus.tagsets import first_alternative
from postagger.errors import error_at, quoted
from postagger.sentence import Sentence

_LEAF = re.compile(r"\([^ \t()]+([ \t]+[^ \t()]+){1,2}[ \t]*\)")
_TREE_START = re.compile(r"\s*\(([^\s()/,;]*\s*(\(|$)|[^\s()/,;]+ [^\s()]+\))")
_BRACKET = re.compile(r"[()]")
_WORD = r"[^ \t\n()]+"
# The Penn historical treebanks put a trace straight under a phrase, and have leaves for notes.
_HISTORICAL = re.compile(r"\((ID |CODE |IP-(MAT|SUB|IMP)|CP-(REL|THT|QUE))")
_NOT_A_LEAF = "in this tree is not written as (TAG word)."
_NOTES = ("ID", "CODE", "META", "METADATA")
_TRACE = re.compile(r"(\*(\w+\*)?|0)(-\d+)?")
_INDEX = re.compile(r"(?<=.)([-=]\d+)+$")


class _Leaf(NamedTuple):
    tag: str
    form: str
    lemma: str = ""


def _detect(sample: Sample) -> bool:
    rows = sample.rows[:50]
    return bool(rows and _TREE_START.match(rows[0]) and any(map(_LEAF.search, rows)))


def read_trees(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    from nltk import Tree

    name, is_historical = origin.name, False
    for first_line, text in _bracketed(lines, name):
        try:
            tree = Tree.fromstring(text, node_pattern=_WORD, leaf_pattern=_WORD)
        except ValueError:
            raise error_at(name, first_line, "this is not a well-formed tree.") from None
        is_historical |= _HISTORICAL.search(text) is not None
        leaves, numbers, position, number = [], [], 0, first_line
        for leaf in _leaves(tree, _NOTES if is_historical else (), name, first_line):
            found = text.find(leaf.form, position)
            number, position = number + text.count("\n", position, found), found + len(leaf.form)
            is_trace = is_historical and _TRACE.fullmatch(leaf.form) and leaf.tag[:3] != "NUM"
            if leaf.tag != "-NONE-" and not is_trace:
                leaves.append(leaf)
                numbers.append(number)
        if leaves:
            tags, forms, lemmas = zip(*(_cleaned(leaves) if is_historical else leaves), strict=True)
            columns = {"xpos": list(map(first_alternative, tags))}
            if all(lemmas):
                columns["lemma"] = list(map(unescape, lemmas))
            elif odd := next((f"{w} {x}" for w, x in zip(forms, lemmas, strict=True) if x), None):
                raise error_at(name, first_line, f"{quoted(odd)} {_NOT_A_LEAF}")
            yield Sentence(list(map(unescape, forms)), columns, path=name, lines=numbers)


def _leaves(tree: Any, skipped: Collection[str], name: str, line: int) -> Iterator[_Leaf]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, str) or (not node and node.label()):
            word = node if isinstance(node, str) else node.label()
            raise error_at(name, line, f"{quoted(word)} {_NOT_A_LEAF}")
        if node.label() in skipped:
            continue
        if 0 < len(node) < 3 and isinstance(node[0], str) and isinstance(node[-1], str):
            yield _Leaf(node.label(), *node)
        else:
            pending.extend(reversed(node))


def _cleaned(leaves: Sequence[_Leaf]) -> Iterator[_Leaf]:
    """Without indices, and the marks of emended and parted words. Icelandic has `word-lemma`."""
    has_lemmas = len(leaves) > 1 and all("-" in leaf.form[1:-1] for leaf in leaves)
    for tag, form, lemma in leaves:
        if has_lemmas:
            hyphens = [at for at in range(1, len(form) - 1) if form[at] == "-"]
            middle = hyphens[len(hyphens) // 2]
            form, lemma = form[:middle], form[middle + 1 :]
        plain = form.strip("$@")
        yield _Leaf(_INDEX.sub("", tag), plain if any(map(str.isalpha, plain)) else form, lemma)


def _bracketed(lines: Iterable[str], name: str) -> Iterator[tuple[int, str]]:
    """Yield each outermost pair of brackets, with the line on which it opens."""
    depth, first_line = 0, 0
    parts: list[str] = []
    unclosed = "this tree is never closed: a ) is missing."
    for number, line in enumerate(lines, 1):
        if depth == 0 and line.startswith(("*x*", "#", ";")):
            continue
        if depth and re.match(r"\(( ?\(|ROOT\b|TOP\b)", line):
            raise error_at(name, first_line, unclosed)
        start = 0
        for bracket in _BRACKET.finditer(line):
            if depth == 0:
                if bracket[0] == ")" or line[start : bracket.start()].strip():
                    break
                start, first_line = bracket.start(), number
            depth += 1 if bracket[0] == "(" else -1
            if depth > DEEPEST_TREE:
                problem = f"this tree is over {DEEPEST_TREE} levels deep. Is a ) missing?"
                raise error_at(name, first_line, problem)
            if depth == 0:
                yield first_line, "\n".join([*parts, line[start : bracket.end()]])
                parts, start = [], bracket.end()
        if depth:
            parts.append(line[start:])
        elif stray := line[start:].strip():
            raise error_at(
                name, number, f"{quoted(stray)} is outside any tree. Check the brackets."
            )
    if depth:
        raise error_at(name, first_line, unclosed)


FORMATS = (Format(name="trees", detect=_detect, read=read_trees),)
