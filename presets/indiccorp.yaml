# The reordering paper's extra text for the Kannada language model:
#   wordorder run --preset paper-reordering --preset indiccorp
# It needs KenLM's lmplz on the PATH, and tens of GB of disk. This URL has not been tried.
# The paper has the first IndicCorp, and its English too. No copy of either is known to be online.

smt:
  language_model:
    lmplz: auto
    text:
      kn:
        - url: https://huggingface.co/datasets/ai4bharat/IndicCorpV2/resolve/main/data/kn.txt
