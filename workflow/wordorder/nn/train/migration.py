"""Take over the checkpoints of earlier releases, which had other keys for the same trainings."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wordorder.components import Component
from wordorder.errors import UserError
from wordorder.nn.folder import read_description
from wordorder.nn.train import identity
from wordorder.util.code_hash import hash_files

# Those keys held each of these settings, even at its default.
_ALWAYS = {"encoder", "dropout", "attention_dropout", "word_dropout", "label_smoothing", "clip"}
_ALWAYS |= {"batch_unit", "accumulate", "warmup", "schedule", "weight_decay", "patience", "average"}
# c2c9fac's hash of all the code of a reorderer, a translator and a detector, under two Pythons.
_C2C9FAC_CODE = (
    *("ab4a172d08660b4b", "ff6526e025435ddf", "ddf1d76bd7d06937"),
    *("ad1ea229d66bd747", "53314fb607a86c57", "939cc1096bc681d6"),
)
RELEASED = {
    "1b7a9529f70c8dd0": "fc3d4ff912b00bcd",  # disan
    "0d8f3d849c3a4844": "a26f53a06ba02cc3",  # disan-nopos
    "df650f2feecc67c8": "5cefb15329f16d9e",  # rnn
    "a90a9248ec008275": "bcfd63d698d5c29b",  # san
    "a3d4d9609768b7ad": "5ee27dd63ed9242e",  # san-alibi
    "0cc196e40454ab42": "64c74b350bcbb303",  # san-causal
    "aa4518b4ab8dfe9f": "fe20ed200043ed60",  # san-causal-nopos
    "ff7844de3a6443c8": "2a7e391472f23ebc",  # san-learned
    "15205cfa18629e34": "1217147b01ff556e",  # san-nopos
    "cf524fe21ae03b75": "3fd801a012cefaf0",  # san-relative
    "ebc76e81fe930ed5": "600de34873ffae58",  # san-rope
    "e050be17e868d7e6": "13f2d0c3276f5379",  # pairwise
    "d12b6e77139433bf": "9849443c3c73e998",  # pointer
    "8cdb5e57e822455d": "f70fd1076746eba0",  # transformer
}
"""Each built-in component's hash today, and at 701e7eb. When an edit leaves a component's weights
as they were, put its new hash in place of the first."""


def _released_hash(component: Component, model: Path) -> str:
    if component.is_built_in:
        return RELEASED.get(component.training_hash, "")
    # That hash covered only what the network's file imports, built-in components included.
    network = component.kind.required[0], "POSITIONS"
    with suppress(UserError, KeyError):
        copy = component.kind.stored_copy(model, component.name)
        if copy and hash_files(copy.reached(*network)) == hash_files(component.reached(*network)):
            return read_description(model)["code"][component.title]
    return hash_files(component.own(component.reached(*network)))


def released_code(components: Sequence[Component], model: Path) -> dict[str, int | str]:
    """Return what `training_code` gave at 701e7eb. `model` is the folder that it may have left."""
    return {"revision": identity.REVISION} | {c.title: _released_hash(c, model) for c in components}


def adopt_checkpoint(
    description: identity.Description, data: list[str], components: Sequence[Component], home: Path
) -> None:
    """Move the checkpoint of this very training to `home`, if there is one under an old key."""
    if home.exists():
        return
    old = {key: value for key, value in description.items() if key != "code"}
    for section in old.keys() & identity.SECTIONS:
        kept = _ALWAYS | identity.without_defaults(old[section]).keys()
        old[section] = {name: value for name, value in old[section].items() if name in kept}
    model = home.parents[2] / home.parent.name
    with suppress(UserError):  # The first release's keys told 0 from 0.0.
        old |= {key: was for key, was in read_description(model).items() if old.get(key, ()) == was}
    code = released_code(components, model)
    keys = [identity.numeric_digest([old | {"code": code}, data])]
    if identity.REVISION == 1 and all(code.values()):
        keys += [identity.digest([old, *data, shared]) for shared in _C2C9FAC_CODE]
    if found := next(filter(Path.exists, map(home.with_name, keys)), None):
        found.rename(home)
