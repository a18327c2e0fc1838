# After --preset positions: the three encoders of the paper, with the settings of size small.
name: muon
seeds: [1]
probing: {encoders: [rnn, san, disan], instances: {train: 1500000}}
models: {wrd: {steps: 4300, validate_every: 430}}
