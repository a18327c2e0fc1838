# Every study, with as few steps as show that each stage works.
name: tiny
size: demo
corpora:
  en-kn:
    train: [generate: 500]
    holdout: {dev: 20, test: 30}
reordering: {}
smt:
  systems: [lexicalized, monotone, monotone+pointer, preorder+monotone]
  tuning: {iterations: 2}
probing:
  encoders: [san]
  instances: {train: 500, dev: 50, test: 100}
models:
  transformer: &few {steps: 12, validate_every: 4, layers: 1, width: 16, feed_forward: 32}
  pointer: *few
  pairwise: *few
  wrd: *few
  translation: *few
  probe: {steps: 12}
resamples: 50
