# After ../guided-kannada/config.yaml: an IL whose order comes from the links alone.

il: {ties: shuffle, attach: random}
