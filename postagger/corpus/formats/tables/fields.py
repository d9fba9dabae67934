"""Which field of a table holds what: from an option, a header row, or the values."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from postagger.columns import BLANK, COLUMNS, TAG_COLUMNS
from postagger.corpus.formats.base import Origin
from postagger.corpus.tagsets import PENN, UNIVERSAL, are_universal
from postagger.errors import PostaggerError, UsageError, quoted
from postagger.io.notices import log

Fields = dict[str, int]
Row = list[str]

ROLES = ("form", *COLUMNS, "document", "sentence", "id")
NAMED_ENTITIES = frozenset(("B-PER", "I-PER", "B-per", "B-geo", "B-LOC", "B-ORG"))
_HEADINGS = {
    "form": "words?|tokens?|forms?|wordform|text|surface",
    **{name: column.headings for name, column in COLUMNS.items()},
    "document": "(doc|document|file)(id|no|nr|name)?",
    "sentence": "(sent|sentence|s|utterance|ref)(id|no|nr|num|number|index|idx)?",
    "id": "(word|token)?(id|no|nr|index|idx)",
    "pos": "pos(tags?)?|partofspeech|wordclass|ps|wortart",
    "gloss": "gloss(es|e)?|translation|meaning|notes?|comments?",
    "tag": "tags?|labels?|class|category|gold(tag)?",
}


def heading_role(heading: str) -> str | None:
    word = re.sub(r"[\W_]", "", heading.lower())
    return next((role for role, names in _HEADINGS.items() if re.fullmatch(names, word)), None)


def is_our_header(header: Row | None) -> bool:
    return header is not None and {"sentence", "word", "form"} <= set(header)


def find_header(rows: Sequence[Row], *, needs_tags: bool = True) -> int | None:
    """The index of the header row. Anything above it is a title."""
    filled = [(index, row) for index, row in enumerate(rows) if any(row)]
    for index, row in filled[:10]:
        roles = set(map(heading_role, row))
        if "form" in roles and roles & {*COLUMNS, "pos", "tag"}:
            return index
    if filled:
        index, first = filled[0]
        roles = set(map(heading_role, first))
        # A tag such as POS would come again below.
        later = {cell for _, row in filled[1:] for cell in row[1:]}
        named = {heading_role(cell) for cell in first[1:] if cell not in later and cell != "POS"}
        if (not needs_tags and "form" in roles) or (len(first) > 1 and None not in roles):
            return index
        if named & {"upos", "xpos", "pos"} and first[0].isalpha():
            return index
    # A header in other words still differs from the rows below: its "tag" is not in capitals.
    if len(filled) > 5 and len(filled[0][1]) > 1:
        index, first = filled[0]
        for position, heading in enumerate(first):
            below = [row[position] for _, row in filled[1:] if len(row) > position]
            if heading != heading.upper() and below and all(c == c.upper() for c in below):
                is_tag = heading.upper() in {*below, *PENN, *UNIVERSAL}
                return index if position and not is_tag and any(map(str.isupper, below)) else None
    return None


def named_fields(picked: str, header: Row | None) -> Fields:
    """Parse `form=2,xpos=4`: fields by number, from 1, or by their heading."""
    headings = [heading.lower() for heading in header or ()]
    fields = {}
    for item in picked.split(","):
        role, _, place = (part.strip().lower() for part in item.partition("="))
        role = {"word": "form", "tag": "xpos"}.get(role, role)
        if role in ROLES and place.isdecimal() and int(place) > 0:
            fields[role] = int(place) - 1
        elif role in ROLES and place in headings:
            fields[role] = headings.index(place)
        else:
            raise UsageError(
                f"Cannot use {quoted(item)} in --fields. Write ROLE=NUMBER or ROLE=HEADING, "
                f"as in form=2,xpos=4. The roles are: {', '.join(ROLES)}."
            )
    return fields


def infer_fields(
    header: Row | None, rows: Sequence[Row], origin: Origin, picked: Fields, *, is_vertical: bool
) -> Fields:
    """The fields that the user `picked`, and what the others seem to hold."""
    if header is not None and is_our_header(header):  # its other fields may have any names
        exact = {role: header.index(role) for role in ROLES if role in header}
        return exact | {"id": header.index("word")} | picked
    name, width = origin.name, Counter(map(len, rows)).most_common(1)[0][0]
    values = list(zip(*(row for row in rows if len(row) == width), strict=True))
    values += [("",) * len(values[0])] * (len(header or ()) - width)
    roles = [heading_role(heading) for heading in header or ()]
    fields: Fields
    if "form" in roles:
        fields = {role: roles.index(role) for role in ROLES if role in roles}
        for group in fields.keys() & {"sentence", "document"}:
            if len(set(cells := values[fields[group]])) == len(cells) > 5:
                del fields[group]  # it tells words apart, and so no sentences
        # Of `text` and `word`, or a word's number and its form.
        headed = (at for at, role in enumerate(roles) if role == "form")
        fields["form"] = min(headed, key=lambda at: _is_bookkeeping(values[at]))
        candidates = [roles.index(role) for role in ("pos", "tag") if role in roles]
        counters = [fields.pop("id")] if "id" in fields else []
        counters += [at for at in range(fields["form"]) if roles[at] in (None, "form")]
    else:
        counters = []
        while len(counters) < width - 2 and _is_bookkeeping(values[len(counters)]):
            counters.append(len(counters))
        form = next((index for index in range(len(counters), width) if any(values[index])), 0)
        fields = {"form": form} | {c: roles.index(c) for c in COLUMNS if c in roles}
        candidates = [at for at, role in enumerate(roles) if role in ("pos", "tag")]
        if not candidates and fields.keys().isdisjoint(TAG_COLUMNS):
            candidates = [at for at in range(form + 1, width) if not any(roles[at : at + 1])]
    first, *rest = values[fields["form"]]
    are_numbers = "".join(rest).isdigit() and (len(rest) > 5 or heading_role(first) == "id")
    if are_numbers or any(role not in (None, "form") for role in roles[fields["form"] :][:1]):
        texts = "" if origin.needs_tags else " For a field of texts, use --text-field NAME."
        raise PostaggerError(
            f"{name}: no field holds words. It begins {quoted(' '.join(header or rows[0]))}. "
            f"If one does, name it, as in --fields form=2.{texts}"
        )
    # The nearest to the words is the finest: the sentence's number, and not the document's.
    for index in sorted(counters, reverse=True):
        if _is_bookkeeping(values[index]) and (role := _counter_role(values[index])):
            is_coarser = role == "sentence" and role in fields and not header
            fields.setdefault("document" if is_coarser else role, index)
    if fields["form"] in picked.values():
        raise UsageError("--fields must say where the word is, as in form=1,xpos=3.")
    fields = {role: at for role, at in fields.items() if at not in picked.values()} | picked
    candidates = [index for index in candidates if index not in picked.values()]
    forms = values[fields["form"]]
    plausible = [at for at in candidates if _could_be_tags(values[at], forms)]
    # A lemma need not look like its word, nor a gloss. But both vary as words do, and tags less.
    plausible = [at for at in plausible if not _are_like_words(values[at], forms)] or plausible
    for index in candidates:
        if len(candidates) > 1 and index not in plausible:
            if is_vertical and any(cell[:1].isalpha() for cell in values[index]):
                fields.setdefault("lemma", index)
            elif any(map(str.isalpha, values[index])):
                log.info(
                    "%s: passed over field %d. For lemmas, add --fields lemma=%d.",
                    name,
                    index + 1,
                    index + 1,
                )
            continue
        role = _tag_role(values[index])
        spans = COLUMNS[role].marks_spans
        if spans and not NAMED_ENTITIES.isdisjoint(values[index]):
            continue
        if fields.setdefault(role, index) != index and not spans:
            log.info("%s: passed over field %d. --fields picks others.", name, index + 1)
    if origin.needs_tags and not fields.keys() & set(TAG_COLUMNS):
        raise PostaggerError(
            f"{name}: found no field of tags. Name the fields, as in --fields form=1,xpos=2."
        )
    return fields


def _is_bookkeeping(cells: Sequence[str]) -> bool:
    """Numbers, or names that stay the same for rows on end, as words do not."""
    repeats = sum(before == after for before, after in pairwise(cells))
    numbered = all(re.fullmatch(r"(\D{0,20}\d{1,9}){0,3}", cell) for cell in cells)
    return any(cells) and (numbered or (all(cells) and 2 * repeats > len(cells) > 3))


def _counter_role(cells: Sequence[str]) -> str | None:
    if any(before == after or not after for before, after in pairwise(cells)):
        return "sentence"
    return "id" if cells[0] == "1" else None


def _could_be_tags(cells: Sequence[str], forms: Sequence[str]) -> bool:
    """False for lemmas, numbers and empty fields."""
    pairs = [pair for pair in zip(cells, forms, strict=True) if pair[1].isalpha()]
    lemmas = sum(cell.lower() == form.lower() for cell, form in pairs)
    return lemmas <= 0.25 * len(pairs) and any(char.isalpha() for char in "".join(cells))


def _are_like_words(cells: Sequence[str], forms: Sequence[str]) -> bool:
    in_lower_case = sum(cell[:2].islower() and len(cell) > 2 for cell in cells)
    return 2 * in_lower_case > len(cells) and len(set(cells)) > 0.5 * len(set(forms))


def _tag_role(cells: Sequence[str]) -> str:
    tags = [cell for cell in cells if cell and cell != BLANK]
    if are_universal(tags):
        return "upos"
    for name, column in reversed(COLUMNS.items()):
        if (
            tags
            and column.tag_pattern
            and all(re.fullmatch(column.tag_pattern, t) for t in set(tags))
        ):
            return name
    return "xpos"
