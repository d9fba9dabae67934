"""Sentences as people also type them. Curly quotes need nothing: `plain_form` straightens them."""

import random

from postagger.forms import fold_case

_STOPS = frozenset(".!?。")


def vary(forms: list[str], rng: random.Random) -> list[str]:
    """A recased copy, or one without its final stop, or both. Tags still line up from the left."""
    case = rng.random()
    if case < 0.42:
        forms = [fold_case(form) for form in forms]
    elif case < 0.68:
        forms = [form.upper() for form in forms]
    elif case < 0.8:
        shortest = rng.choice((1, 4))  # headlines often leave short words in lower case
        forms = [form[:1].upper() + form[1:] if len(form) >= shortest else form for form in forms]
    if len(forms) > 1 and forms[-1] in _STOPS and (case >= 0.8 or rng.random() < 0.4):
        forms = forms[:-1]
    return forms
