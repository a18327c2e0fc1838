seeds: [1]
probing: {encoders: [rnn, san, disan]}
