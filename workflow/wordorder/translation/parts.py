"""What a system's folder may hold, and under which names."""

from wordorder.nn.card import PROFILE
from wordorder.nn.folder import LANGUAGE_MODEL, TARGET_TEXT, TEXT

PARTS = {
    "table": "phrase-table",
    "language_model": LANGUAGE_MODEL,
    "tuned": "weights.txt",
    "history": "tuning.tsv",
    "source": TEXT,
    "target": TARGET_TEXT,
    "profile": PROFILE,
    "preorderer": "preorderer",
    "guide": "guide",
    "reorderer": "reorderer",
}
