# What `size:` stands for. These values lie over the schema's defaults and under the user's.

demo:
  text: {merges: 500}
  model_threads: 1
  models:
    transformer:
      <<: &demo
        layers: 2
        width: 64
        feed_forward: 128
        heads: 4
        batch_size: 500
        learning_rate: 0.006
        clip: 1
        validate_every: 100
      steps: 500
      beam: 5
    pointer: {<<: *demo, encoder: rnn, layers: 1, steps: 200, beam: 8}

small:
  text: {merges: 3000}
  model_threads: 1
  models:
    transformer:
      <<: &small
        layers: 2
        width: 128
        feed_forward: 256
        heads: 4
        batch_size: 1000
        learning_rate: 0.003
        weight_decay: 0.01
        clip: 1
        validate_every: 200
      steps: 2000
      beam: 5
    pointer: {<<: *small, encoder: rnn, steps: 2400, beam: 8}

medium:
  text: {merges: 12000}
  model_threads: 8
  models:
    transformer:
      <<: &medium
        layers: 4
        width: 512
        feed_forward: 2048
        heads: 8
        dropout: 0.1
        attention_dropout: 0.1
        steps: 100000
        batch_size: 8192
        learning_rate: 0.001
        warmup: 2000
        schedule: inverse-sqrt
        weight_decay: 0.01
        clip: 1
        validate_every: 1000
        patience: 5
      label_smoothing: 0.1
      beam: 5
    pointer: {<<: *medium, encoder: disan, dropout: 0.2, word_dropout: 0.1, beam: 8}

base:
  text: {merges: 32000}
  model_threads: 8
  models:
    transformer:
      <<: &base
        layers: 6
        width: 512
        feed_forward: 2048
        heads: 8
        dropout: 0.1
        attention_dropout: 0.1
        steps: 200000
        batch_size: 2048
        accumulate: 2  # the paper's two GPUs
        learning_rate: 0.0007  # (512 * 4000) ** -0.5, the Transformer's own peak
        warmup: 4000
        schedule: inverse-sqrt
        validate_every: 10000
      label_smoothing: 0.1
      beam: 5
    pointer: {<<: *base, encoder: disan, word_dropout: 0.05, beam: 8}
