#!/usr/bin/env bash
# Rebuilds the bundled English model. See MODEL_CARD.md for what the two folders hold.
# Usage: models/build_en.sh DATA_FOLDER SPACY_MODEL_FOLDER
# Needs: pip install ".[transformer,spacy]" wordfreq
set -euo pipefail
data=$1 here=$(dirname "$0")
work=$here/../build/en
mkdir -p "$work"

# EWT is pinned, since each release changes its tags and splitting a little.
if [ ! -d "$data/ud/en_ewt" ]; then
  python "$here/copy_treebank.py" ud:English-EWT@2.16 "$data/ud/en_ewt"
fi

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

[ -e "$work/final.tagger" ] || postagger train "$data/ud/en_ewt" --from "$work/student.tagger" \
  --columns upos,xpos,feats --config "$here/en-final.toml" -o "$work/final.tagger" --overwrite

python "$here/segment_en.py" "$data" "$work/final.tagger" "$work/segmented.tagger"
python "$here/lemmatise_en.py" "$data" "$work/segmented.tagger" "$here/../postagger/model/en.tagger"
