"""Penn trees, of which only the leaves and their tags are kept."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from postagger.corpus.formats.base import Format, Origin, Sample
from postagger.corpus.formats.slash import unescape
from postagger.corpus.limits import DEEPEST_TREE
from postagger.corpus.tagsets import first_alternative
from postagger.errors import error_at, quoted
from postagger.sentence import Sentence

_LEAF = re.compile(r"\([^ \t()]+[ \t]+[^ \t()]+[ \t]*\)")
_TREE_START = re.compile(r"\s*\(([^\s()/,;]*\s*(\(|$)|[^\s()/,;]+ [^\s()]+\))")
_BRACKET = re.compile(r"[()]")
_WORD = r"[^ \t\n()]+"


def _detect(sample: Sample) -> bool:
    rows = sample.rows[:20]
    return bool(rows and _TREE_START.match(rows[0]) and any(map(_LEAF.search, rows)))


def read_trees(lines: Iterable[str], origin: Origin) -> Iterator[Sentence]:
    from nltk import Tree

    name = origin.name
    for first_line, text in _bracketed(lines, name):
        try:
            tree = Tree.fromstring(text, node_pattern=_WORD, leaf_pattern=_WORD)
        except ValueError:
            raise error_at(name, first_line, "this is not a well-formed tree.") from None
        forms, tags, numbers = [], [], []
        position, number = 0, first_line
        for form, tag in _leaves(tree, name, first_line):
            found = text.find(form, position)
            number, position = number + text.count("\n", position, found), found + len(form)
            if tag != "-NONE-":
                forms.append(unescape(form))
                tags.append(first_alternative(tag))
                numbers.append(number)
        if forms:
            yield Sentence(forms, {"xpos": tags}, path=name, lines=numbers)


def _leaves(tree: Any, name: str, line: int) -> Iterator[tuple[str, str]]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, str) or (not node and node.label()):
            word = node if isinstance(node, str) else node.label()
            raise error_at(name, line, f"{quoted(word)} in this tree is not written as (TAG word).")
        if len(node) == 1 and isinstance(node[0], str):
            yield node[0], node.label()
        else:
            pending.extend(reversed(node))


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
