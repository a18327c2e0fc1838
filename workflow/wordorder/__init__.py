"""Research on word order in machine translation.

The names in `__all__` are the public interface; all else is internal.
"""

import importlib

__version__ = "0.1.0"

# Loaded on first use: the Snakefile imports this package where torch is not installed.
_MODULES = {
    "load": "wordorder.api.loading",
    "translate": "wordorder.api.loading",
    "detect": "wordorder.api.loading",
    "reorder_lines": "wordorder.api.loading",
    "analyse": "wordorder.api.analyse",
    "analyze": "wordorder.api.analyse",
    "filter_pairs": "wordorder.api.filter",
    "compare": "wordorder.api.compare",
    "score": "wordorder.metrics.scoring",
    "align_lines": "wordorder.api.aligning",
    "load_aligner": "wordorder.api.aligning",
    "train_aligner": "wordorder.api.train_aligner",
    "tokenize": "wordorder.text.pipeline",
    "detokenize": "wordorder.text.pipeline",
    "aer": "wordorder.align.quality",
    "source_order": "wordorder.align.il",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'wordorder' has no attribute '{name}'")
    return getattr(importlib.import_module(_MODULES[name]), name)


def __dir__() -> list[str]:
    return __all__
