# The study from which c2c9fac made this folder's models and checkpoints.
name: released
size: demo
corpora:
  en-kn:
    train: [generate: 300]
    holdout: {dev: 10, test: 10}
text: {merges: 30}
reordering: {}
smt: {systems: [monotone], tuning: {iterations: 1}}
probing:
  encoders: [disan]
  instances: {train: 200, dev: 20, test: 20}
models:
  transformer: &few {steps: 12, validate_every: 6, layers: 1, width: 8, feed_forward: 8, heads: 2}
  pointer: *few
  wrd: *few
  translation: *few
  probe: {steps: 12}
resamples: 20
