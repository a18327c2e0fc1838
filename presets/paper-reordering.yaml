# "How Good are Transformers in Reordering?", on its data and at its size:
#   wordorder run --preset paper-reordering [--preset indiccorp]
# It needs a GPU. Treat Samanantar as non-commercial. These URLs have not been tried.

name: paper-reordering
size: base

corpora:
  en-kn:
    train:  # its makers' copy, which does not say whether it is the paper's version 0.2
      - url: https://huggingface.co/datasets/ai4bharat/samanantar/resolve/main/kn/train-00000-of-00002.parquet
        columns: [src, tgt]
      - url: https://huggingface.co/datasets/ai4bharat/samanantar/resolve/main/kn/train-00001-of-00002.parquet
        columns: [src, tgt]
    holdout: {dev: 500, test: 3000}
    dev:
      - url: &wat2021 http://lotus.kuee.kyoto-u.ac.jp/WAT/indic-multilingual/indic_wat_2021.tar.gz
        members: [finalrepo/dev/dev.en, finalrepo/dev/dev.kn]
    test:
      - url: *wat2021
        members: [finalrepo/test/test.en, finalrepo/test/test.kn]

text:
  repair: false  # tokenise as the original tools do
  # The paper removes neither; the report counts the overlap.
  deduplicate: false
  remove_overlap: false

# The nearest to the paper's IBM models, and like them on whole words.
alignment: {model: eflomal}
# As in the paper, words that tie or have no link keep their true order, which flatters the scores.
il: {attach: previous, ties: keep}

reordering:
  corpora: [en-kn]
  systems: [transformer, transformer-constrained, pointer, pointer+lm]
smt:
  corpora: [en-kn]
  systems: [lexicalized, lexicalized-wide, guided, monotone, monotone+transformer,
            monotone+transformer-constrained, monotone+pointer, transfer+transformer,
            preorder+monotone, preorder+lexicalized]
