# Which position scheme learns word order best? wordorder run --preset positions
# The text is Tatoeba's (CC BY 2.0), as ManyThings packs it. Sized for a laptop: 24 small networks.

name: positions
size: small
seeds: [1, 2, 3]

corpora:
  en-de:
    train:
      - url: https://raw.githubusercontent.com/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip
        sha256: "71750f704aeb6b0a01fe57341c3051b9efd98f63b61ee266b2c2283d1b80cb71"
        members: [deu.txt]
    holdout: {dev: 500, test: 1000}

probing:
  language: en
  conditions: [wrd]
  instances: {train: 500000}
  encoders: [rnn, san, san-learned, san-rope, san-alibi, san-relative, san-causal, san-causal-nopos]
models:
  wrd:
    heads: 4  # ALiBi has a slope for each
    steps: 1500  # more steps make a surer ranking: the report says which curves still rise
    validate_every: 150
