"""Take over the checkpoints of format-1 studies, whose keys hashed all the training code.

The Snakefile imports this: standard library only.
"""

from pathlib import Path

from wordorder.nn.train.identity import Description, digest

# That hash for reorderers, translators and detectors, which differed between versions of Python.
_OLD_CODE = (
    *("ab4a172d08660b4b", "ff6526e025435ddf", "ddf1d76bd7d06937"),
    *("ad1ea229d66bd747", "53314fb607a86c57", "939cc1096bc681d6"),
)

FORMAT_1_CODE: dict[str, int | str] = {
    "revision": 1,
    "encoder disan": "fc3d4ff912b00bcd",
    "encoder disan-nopos": "a26f53a06ba02cc3",
    "encoder rnn": "5cefb15329f16d9e",
    "encoder san": "bcfd63d698d5c29b",
    "encoder san-nopos": "1217147b01ff556e",
    "reorderer pointer": "9849443c3c73e998",
    "reorderer transformer": "f70fd1076746eba0",
}
"""What `training_code` gives for the components that still train as they did then."""


def adopt_checkpoint(description: Description, data: list[str], home: Path) -> None:
    """Move the checkpoint of this very training to `home`, if there is one under an old key."""
    if home.exists() or not description["code"].items() <= FORMAT_1_CODE.items():
        return
    old = {key: value for key, value in description.items() if key != "code"}
    for code in _OLD_CODE:
        if (found := home.with_name(digest([old, *data, code]))).exists():
            found.rename(home)
            return
