# The demo study, and a template for yours: copy it, edit it, and run it with --configfile.
# Your file replaces this one. docs/config.md lists every key.

name: demo  # results go to results/demo/

corpora:
  en-kn:  # a name; unless it is two codes and a hyphen, add `languages: [en, pt-BR]`
    train:  # sources are concatenated; relative paths start at the working directory
      - generate: 5000  # pairs from a small English-Kannada grammar
      # - files: [data/train.en, data/train.kn.gz]
      # - file: data/more.tsv
      # - url: https://example.org/en-kn.zip
      #   sha256: "..."
      #   members: [en-kn/train.en, en-kn/train.kn]
    holdout: {dev: 100, test: 300}  # drawn from train
    # tests: {news: [files: [news.en, news.kn]]}  # your own test sets: docs/test-sets.md

# A study that is absent does not run.
reordering:
  corpora: [en-kn]
  systems: [transformer, transformer-constrained, pointer, pointer+lm]
smt:
  corpora: [en-kn]
  systems: [lexicalized, monotone, monotone+transformer, preorder+lexicalized, neural]
probing:
  corpora: [en-kn]
  encoders: [rnn, san, disan]  # or a path to your own: docs/components.md
analysis: {}  # how these translators, and the reference, order their words

alignment: {model: fast_align}  # enough for generated text; real text needs eflomal or pretrained

size: quick  # quick and demo (seconds a model) | small (a laptop) | medium (one GPU) | base (the papers)
# models: {pointer: {steps: 2000}}  # settings over those of the size

data_seed: 1  # the hold-out and WRD instances
seeds: [1]  # initialisation, batch order, dropout and tuning
