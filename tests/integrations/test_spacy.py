import shutil
import subprocess
import sys


def test_spacy_finds_the_component_and_saves_it_whole(model_of, tmp_path):
    shutil.copy(model_of("svm"), tmp_path / "mine.tagger")
    script = """
import os, spacy
nlp = spacy.blank("en")
nlp.add_pipe("postagger", config={"model": "mine.tagger"})
nlp.to_disk("saved")
os.remove("mine.tagger")
for doc in spacy.load("saved").pipe(["The dog sleeps.  She sold tea.", ""]):
    print(*(f"{token.pos_}/{token.tag_}" for token in doc))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert (
        printed == "DET/DT NOUN/NN VERB/VBZ PUNCT/. SPACE/_SP PRON/PRP VERB/VBD NOUN/NN PUNCT/.\n\n"
    )
