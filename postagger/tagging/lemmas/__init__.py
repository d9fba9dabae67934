"""From a word and its tags to its lemma."""
