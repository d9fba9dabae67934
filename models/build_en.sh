#!/usr/bin/env bash
# Rebuilds the bundled English model. It can be stopped, and goes on where it was.
# See MODEL_CARD.md for what the two folders hold.
# Usage: models/build_en.sh DATA_FOLDER SPACY_MODEL_FOLDER [WORDS_TO_LABEL]
# Needs: pip install ".[transformer,spacy]"
set -euo pipefail
data=$1 words=${3:-9000000} here=$(dirname "$0")
# Beside the teacher's labels, so that neither is paid for twice.
work=$(python -c 'from postagger.io.downloads import cache_folder; print(cache_folder())')/recipes/en
mkdir -p "$work"

# EWT is pinned, since each release changes its tags and splitting a little.
if [ ! -d "$data/ud/en_ewt" ]; then
  python "$here/copy_treebank.py" ud:English-EWT@2.16 "$data/ud/en_ewt"
fi

# Runs a command whose last argument is the file to make, unless that file is there.
once() {
  local output=$work/$1 draft=$work/draft-$1
  shift
  [ -e "$output" ] || { "$@" "$draft" && mv "$draft" "$output"; }
}

# GUM's FEATS follow other conventions than EWT's, so they are left out.
gold() {
  mkdir -p "$1"
  for part in train dev; do
    gzip -dcf "$data"/ud/en_ewt/*-$part.conllu* >"$1/ewt-$part.conllu"
    gzip -dcf "$data"/ud/en_gumopen/*-$part.conllu* |
      awk 'BEGIN { FS = OFS = "\t" } NF == 10 { $6 = "_" } 1' >"$1/gum-$part.conllu"
  done
}

once gold gold
once vectors.bin python "$here/convert_vectors.py" "$2"
once "text-$words.txt" python "$here/gather_text_en.py" "$data" "$words"
once "student-$words.tagger" postagger train "$work/gold" --kind biscan --columns upos,xpos,feats \
  --config "$here/en.toml" --embeddings "$work/vectors.bin" --device auto \
  --teacher hf:FacebookAI/roberta-base --unlabelled "$work/text-$words.txt" -i tokens -o

python "$here/segment_en.py" "$data" "$work/student-$words.tagger" "$work/segmented.tagger"
python "$here/lemmatise_en.py" "$data" "$work/segmented.tagger" "$work/new.tagger"
python "$here/choose_en.py" "$data" "$work/new.tagger"
