# Every study on real text, sized for a laptop: wordorder run --preset small
# The text is Tatoeba's (CC BY 2.0), as ManyThings packs it; the two downloads take 8 MB.

name: small
size: small

corpora:
  en-de:
    train:
      - url: https://raw.githubusercontent.com/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip
        sha256: "71750f704aeb6b0a01fe57341c3051b9efd98f63b61ee266b2c2283d1b80cb71"
        members: [deu.txt]
    holdout: {dev: 500, test: 1000}
  en-ja:
    train:
      - url: https://raw.githubusercontent.com/kosuke1990/pytranslate/d9642070dd919c9845d1291b33349a1a53e3ab07/jpn-eng.zip
        sha256: "cc3891f20f4184abe865c8677c56a59829a2911c0b02092e4265b75f3a75ae1e"
        members: [jpn.txt]
        columns: [1, 2]
    holdout: {dev: 500, test: 1000}

# The stem was chosen on the gold sets of docs/alignment.md.
alignment: {model: eflomal, stem: 4}

reordering:
  corpora: [en-ja]
  systems: [transformer, transformer-constrained, pointer, pointer+lm]
smt:
  corpora: [en-ja]
  systems: [lexicalized, lexicalized-wide, guided, monotone, monotone+transformer,
            monotone+transformer-constrained, monotone+pointer, monotone+pointer+lm,
            transfer+pointer, preorder+monotone, preorder+lexicalized, neural]
probing: {corpora: [en-de, en-ja], unit: piece}
