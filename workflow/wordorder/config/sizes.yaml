# What `size:` stands for. These values lie over the defaults and under the user's.

quick:
  text: {merges: 500}
  smt: {search: {stack_size: 30}, tuning: {iterations: 3}}
  probing: {instances: {train: 20000, dev: 300, test: 1000}}
  resources: {threads: 1, workers: 1, gpus: 0, model_mb: 2000, training_minutes: 60}
  models:
    transformer:
      <<: &quick
        layers: 1
        width: 48
        feed_forward: 96
        heads: 4
        batch_size: 500
        learning_rate: 0.01
        clip: 1
        validate_every: 100
      steps: 300
      beam: 3
    pointer: {<<: *quick, encoder: rnn, steps: 100, validate_every: 25, beam: 3}
    pairwise: {<<: *quick, encoder: rnn, steps: 100, validate_every: 25}
    translation: {<<: *quick, steps: 300, beam: 2, length_penalty: 0.6}
    neural: {<<: *quick, encoder: san-relative, optimizer: muon, steps: 300, beam: 2, length_penalty: 1}
    wrd:  # self-attention learns the task from about step 500 on
      <<: *quick
      layers: 2
      width: 64
      feed_forward: 128
      steps: 900
      learning_rate: 0.0015
      schedule: constant
      validate_every: 150
    probe: {steps: 300, batch_size: 500, learning_rate: 0.02, validate_every: 100}

demo:
  text: {merges: 500}
  smt: {search: {stack_size: 50}, tuning: {iterations: 4}}
  probing: {instances: {train: 20000, dev: 300, test: 1000}}
  resources: {threads: 1, workers: 1, gpus: 0, model_mb: 2000, training_minutes: 60}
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
    pairwise: {<<: *demo, encoder: rnn, layers: 1, steps: 200}
    neural: {<<: *demo, encoder: san-relative, optimizer: muon, steps: 500, beam: 4, length_penalty: 1}
    wrd: {<<: *demo, steps: 300}
    translation: {<<: *demo, steps: 300, beam: 2, length_penalty: 0.6}
    probe: {steps: 150, batch_size: 500, learning_rate: 0.01, validate_every: 50}

small:
  text: {merges: 3000}
  smt: {search: {stack_size: 100}, tuning: {iterations: 8}}
  probing: {instances: {train: 1500000, dev: 2000, test: 5000}}
  resources: {threads: 1, gpus: 0, model_mb: 2000, training_minutes: 60}
  models:
    pointer:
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
      encoder: rnn
      steps: 2400
      beam: 8
    pairwise: {<<: *small, encoder: rnn, layers: 1, dropout: 0.1, steps: 2400}
    transformer:
      <<: &muon {<<: *small, optimizer: muon, learning_rate: 0.008, weight_decay: 0.1}
      encoder: san-relative
      steps: 3400
      beam: 5
    neural:
      <<: *muon
      encoder: san-relative
      label_smoothing: 0.1
      steps: 3000
      beam: 4
      length_penalty: 1
    wrd:  # an instance has only two labels, so a narrow encoder that reads more of them learns most
      <<: *muon
      layers: 3
      width: 48
      feed_forward: 48
      heads: 2
      batch_size: 3000
      learning_rate: 0.012
      weight_decay: 0.05
      steps: 4800
      validate_every: 480
    translation: {<<: *muon, label_smoothing: 0.1, steps: 1400, beam: 4, length_penalty: 0.6}
    probe: {steps: 800, batch_size: 1000, learning_rate: 0.005, validate_every: 200}

medium:
  text: {merges: 12000}
  probing: {instances: {train: 3000000, dev: 10000, test: 10000}}
  resources: {threads: 8, gpus: 1, model_mb: 12000, training_minutes: 480}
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
    # Without more dropout and early stopping, it learns a corpus of 200,000 pairs by heart.
    pointer: {<<: *medium, encoder: disan, dropout: 0.2, word_dropout: 0.1, beam: 8}
    pairwise: {<<: *medium, encoder: disan, dropout: 0.2, word_dropout: 0.1}
    neural: {<<: *medium, label_smoothing: 0.1, beam: 4, length_penalty: 0.6}
    wrd: {<<: *medium, batch_size: 500, batch_unit: sentences, learning_rate: 0.0005}
    translation: {<<: *medium, label_smoothing: 0.1, beam: 4, length_penalty: 0.6}
    probe:
      dropout: 0.1
      steps: 50000
      batch_size: 500
      batch_unit: sentences
      learning_rate: 0.001
      warmup: 1000
      schedule: inverse-sqrt
      validate_every: 1000
      patience: 5

base:
  text: {merges: 32000}
  probing: {instances: {train: 7000000, dev: 10000, test: 10000}}
  resources: {threads: 8, gpus: 1, model_mb: 12000, training_minutes: 480}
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
        learning_rate: 0.0007  # (512 * 4000) ** -0.5, the Transformer's own peak
        warmup: 4000
        schedule: inverse-sqrt
        validate_every: 10000
      accumulate: 2  # the paper's two GPUs
      label_smoothing: 0.1
      beam: 5
    pointer: {<<: *base, encoder: disan, word_dropout: 0.05, accumulate: 2, beam: 8}
    pairwise: {<<: *base, encoder: disan, word_dropout: 0.05, accumulate: 2}
    wrd: {<<: *base, steps: 600000, batch_size: 500, batch_unit: sentences}
    translation: &translation
      <<: *base
      steps: 100000
      batch_size: 12500
      accumulate: 2
      label_smoothing: 0.1
      validate_every: 1500
      average: 5
      beam: 4
      length_penalty: 0.6
    neural: *translation
    probe:
      dropout: 0.1
      steps: 600000
      batch_size: 500
      batch_unit: sentences
      learning_rate: 0.0007
      warmup: 4000
      schedule: inverse-sqrt
      validate_every: 10000
