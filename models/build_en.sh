#!/usr/bin/env bash
# Rebuilds the bundled English model. See MODEL_CARD.md for what the two folders hold.
# Usage: models/build_en.sh DATA_FOLDER SPACY_MODEL_FOLDER
# Needs: pip install ".[transformer,spacy]" wordfreq
set -euo pipefail
data=$1 here=$(dirname "$0")
work=$here/../build/en
mkdir -p "$work"

# Goes on from a checkpoint if there is one.
train() {
  local output=$1 resume=()
  shift
  if [ -e "$output.checkpoint" ]; then resume=(--resume); fi
  postagger train "$data/ud/en_ewt" "$data/ud/en_gumopen" --dev "$data/ud/en_ewt" \
    --columns upos,xpos,feats --config "$here/en.toml" -o "$output" "${resume[@]}" "$@"
}

[ -e "$work/vectors.bin" ] || python "$here/convert_vectors.py" "$2" "$work/vectors.bin"
[ -e "$work/teacher.tagger" ] || train "$work/teacher.tagger" --kind transformer

texts=()
for name in masc.tokens reviews news questions.tokens examples; do
  texts+=(--unlabelled "$data/text/$name.txt.gz")
done
[ -e "$work/student.tagger" ] || train "$work/student.tagger" --embeddings "$work/vectors.bin" \
  --teacher "$work/teacher.tagger" -i paragraphs "${texts[@]}"

postagger train "$data/ud/en_ewt" --from "$work/student.tagger" --columns upos,xpos,feats \
  --config "$here/en-final.toml" -o "$here/../postagger/model/en.tagger"
