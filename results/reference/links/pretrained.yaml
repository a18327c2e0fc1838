# kyoto.* are 10,600 random pairs with up to 60 English words. pud-en-ja/ has the tokens and people's links.
name: pretrained
corpora:
  en-ja:
    train: [files: [kyoto.en, kyoto.ja]]
    holdout: {dev: 250, test: 100}
    gold: {files: [pud-en-ja/src, pud-en-ja/tgt], links: pud-en-ja/links}
alignment: {model: pretrained}
smt: {systems: [guided]}
size: small
models: {pairwise: {steps: 1000}}
seeds: [1, 2, 3]
