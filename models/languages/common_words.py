"""The commonest words of each language, by which `tag` tells that its input is not in English."""

import json
from itertools import islice

import wordfreq

from postagger.model.catalogue import COMMON_WORDS

WORDS = 200


def save_common_words() -> None:
    listed = {
        code: " ".join(islice(filter(str.isalpha, wordfreq.iter_wordlist(code, "small")), WORDS))
        for code in sorted(wordfreq.available_languages("small"))
    }
    COMMON_WORDS.write_text(json.dumps(listed, ensure_ascii=False, indent=0), encoding="utf-8")
