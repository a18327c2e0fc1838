# After --preset positions: the three encoders of the paper, with the settings of size small.
name: muon
probing: {encoders: [rnn, san, disan], instances: {train: 1500000}}
models: {wrd: {heads: 2, steps: 4800, validate_every: 480}}
