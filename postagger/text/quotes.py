"""Quotation marks for a model that learned them as Penn writes them."""

from postagger.sentence import Sentence

_PENN_QUOTES = {"“": "``", "„": "``", "”": "''", "‘": "`"}


def penn_forms(sentence: Sentence) -> list[str]:
    """Write quotes as a Penn corpus does: by the spaces around them if known, else in turn."""
    forms, inside = [_PENN_QUOTES.get(form, form) for form in sentence.forms], False
    if '"' in forms:
        starts, ends = sentence.starts, sentence.ends
        for index, form in enumerate(forms):
            if form == '"':
                last = index + 1 == len(forms)
                if starts is not None and ends is not None and index and not last:
                    before, after = starts[index] > ends[index - 1], starts[index + 1] > ends[index]
                    inside = after if before != after else inside
                forms[index] = "''" if inside or (last and index) else "``"
            inside = forms[index] == "``" or (inside and forms[index] != "''")
    return forms
