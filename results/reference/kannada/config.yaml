# The Kannada study. results/README.md says where its four corpora come from.

name: kannada
size: small

corpora:
  en-kn:
    train:
      - files: [corpora/en-kn/bible.en.xz, corpora/en-kn/bible.kn.xz]
      - files: [corpora/en-kn/mann-ki-baat.en.xz, corpora/en-kn/mann-ki-baat.kn.xz]
      - files: [corpora/en-kn/pratham-stories.en.xz, corpora/en-kn/pratham-stories.kn.xz]
      - files: [corpora/en-kn/ntrex128.en.xz, corpora/en-kn/ntrex128.kn.xz]
    holdout: {dev: 500, test: 1000}

alignment: {model: eflomal, stem: 4}
il: {attach: previous, ties: keep}  # the paper's

reordering:
  systems: [transformer, transformer-constrained, pointer, pointer+lm]
smt:
  systems: [lexicalized, lexicalized-wide, guided, monotone, monotone+transformer,
            monotone+transformer-constrained, monotone+pointer, monotone+pointer+lm,
            transfer+pointer, preorder+monotone, preorder+lexicalized]
