"""Stand-ins for punctuation that a model's training never saw."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from postagger.forms import KEYBOARD, plain_form

# Marks that do one job, with the best stand-in first, and then others for a corpus with none.
_FAMILIES = (
    ("( [ { （ ［ 【 〈 《 ⟨", '" `` « „ 「 『 ‹'),
    (") ] } ） ］ 】 〉 》 ⟩", "\" '' » 」 』 ›"),
    ("\" `` « 「 『 ‹ ＂ 〝 ' `", "» ( ,"),
    ("\" '' » 」 』 › 〞 '", "« ) ,"),
    ("— – -- ― ‒ --- —— ⸺ － -", ", ，"),
    ("? ？ ؟ ⁇ ‽ ?? ??? ?! !? ⁈ ⁉", ". 。 !"),
    ("! ！ ‼ !! !!!", ". 。 ?"),
    ("¿ ¡", '" « ( ,'),
    ("... .. .... ‥ …… ⋯", ". 。"),
    (". 。 ． । ॥ ۔ ։ ። ｡", "! ?"),
    ("; ； ؛ : ：", ", ，"),
    (", ， 、 ،", "; :"),
)
_LAST_RESORTS = [",", ".", "，", "。"]
_TYPOGRAPHIC = [*map(chr, KEYBOARD), "…"]


def stand_ins(times_seen: Callable[[Sequence[str]], Iterable[int]]) -> dict[str, str]:
    """For each quote, dash, bracket or stop that training never saw, one like it that it did."""
    marks = sorted({mark for family in _FAMILIES for part in family for mark in part.split()})
    seen = {mark for mark, known in zip(marks, times_seen(marks), strict=True) if known}
    found: dict[str, str] = {}
    for own, others in _FAMILIES:
        candidates = (*own.split(), *others.split(), *_LAST_RESORTS)
        if best := next((mark for mark in candidates if mark in seen), None):
            found = {mark: best for mark in own.split() if mark not in seen} | found
    twins = {mark: plain_form(mark) for mark in _TYPOGRAPHIC}
    return found | {mark: found[plain] for mark, plain in twins.items() if plain in found}


def with_stand_ins(forms: list[str], stand_ins: Mapping[str, str]) -> list[str]:
    if stand_ins.keys().isdisjoint(forms):
        return forms
    return list(map(stand_ins.get, forms, forms, strict=True))
