# Probing four Hugging Face checkpoints on Tatoeba's English, with few enough instances for a CPU.

name: checkpoints
size: small

corpora:
  tatoeba:
    languages: [en]
    train:
      - url: https://raw.githubusercontent.com/jhamburg/dats6450_nlp/fc38d83c4353d753fb9b34d98e945cbc5fab2811/deu-eng.zip
        sha256: "71750f704aeb6b0a01fe57341c3051b9efd98f63b61ee266b2c2283d1b80cb71"
        members: [deu.txt]
        format: tsv
        columns: [1]
    holdout: {dev: 300, test: 1000}

probing:
  pretrained: [google-bert/bert-base-cased, FacebookAI/roberta-base, openai-community/gpt2, google-t5/t5-small]
  controls: [ngram, codelength]
  instances: {train: 3000, dev: 300, test: 1000}

models:
  probe: {steps: 200, batch_size: 400, learning_rate: 0.001, validate_every: 40}
