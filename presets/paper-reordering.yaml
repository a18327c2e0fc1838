# "How Good are Transformers in Reordering?", on its data and at its size:
#   wordorder run --preset paper-reordering
# It needs a GPU, and KenLM's lmplz on the PATH. Treat Samanantar as non-commercial.
# These URLs come from the data sets' own catalogues, and have not been tried.

name: paper-reordering
size: base

corpora:
  en-kn:
    train:
      - url: https://storage.googleapis.com/samanantar-public/V0.2/data/en2indic/en-kn.zip
        sha256: "29e832a5c7ae9c2729a9cbc45370b370d800053f2907608c7eb1cae03f24c7e4"
        members: [en-kn/train.en, en-kn/train.kn]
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

reordering: {corpora: [en-kn]}
smt:
  corpora: [en-kn]
  language_model:
    lmplz: auto
    text:  # IndicCorp
      en:
        - url: https://storage.googleapis.com/ai4bharat-public-indic-nlp-corpora/indiccorp/en.tar.xz
      kn:
        - url: https://storage.googleapis.com/ai4bharat-public-indic-nlp-corpora/indiccorp/kn.tar.xz
