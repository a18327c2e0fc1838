# One training that outlasts its first time limit, so that a cluster must retry and resume it.
name: time-limit
size: demo
corpora:
  en-kn:
    train: [generate: 2000]
    holdout: {dev: 50, test: 100}
probing: {encoders: [san], conditions: [wrd]}
models: {wrd: {steps: 8000}}
resources: {training_minutes: 1}
