# After --preset small: an order model that has a pretrained encoder's states. It reads English only.
models: {pairwise: {pretrained: distilbert/distilbert-base-uncased}}
