# Put shuffled words back in order, on text of one language: wordorder run --preset bag-of-words
# The text is Tatoeba's English (CC BY 2.0), as ManyThings packs it.

name: bag-of-words
size: small

corpora:
  en:
    languages: [en]
    train:
      - url: https://raw.githubusercontent.com/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip
        sha256: "71750f704aeb6b0a01fe57341c3051b9efd98f63b61ee266b2c2283d1b80cb71"
        members: [deu.txt]
        columns: [1]
    holdout: {dev: 500, test: 1000}

il: {key: random}
reordering:
  systems: [lm, pointer, pointer+lm]
  # lm: {en: openai-community/gpt2}  # in place of the training text's 5-gram model
