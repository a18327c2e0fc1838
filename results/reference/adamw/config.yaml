# After --preset positions: the same, with the settings that small had for AdamW.
name: adamw
probing: {encoders: [rnn, san, disan], instances: {train: 300000}}
models:
  wrd: {optimizer: adamw, layers: 2, width: 128, feed_forward: 256, batch_size: 1000, learning_rate: 0.003, weight_decay: 0.01, steps: 1600, validate_every: 200}
