"""Train a neural translator."""

from functools import partial

from wordorder.components import ENCODERS
from wordorder.config.models import Architecture
from wordorder.config.training_key import describe_config
from wordorder.nn.folder import TARGET_TEXT, TEXT, TRANSLATION
from wordorder.nn.seq2seq import Seq2Seq
from wordorder.nn.train.fitting import Fit, fit
from wordorder.text.subwords import Vocabulary
from wordorder.util.files import PathLike


def train_translator(
    config: Architecture, source: PathLike, target: PathLike, fitting: Fit, guided: bool = False
) -> None:
    """Take the two sides' subword folders. If their vocabulary is one, so is their embedding."""
    sides = [Vocabulary.load(source), Vocabulary.load(target)]
    sizes = [len(side) for side in sides[: 1 if sides[0] == sides[1] else 2]]
    description = {
        "kind": TRANSLATION,
        "architecture": describe_config(config),
        "vocabularies": sizes,
        **({"guided": True} if guided else {}),
    }
    build, texts = partial(Seq2Seq, config, sizes, guided), {TEXT: source, TARGET_TEXT: target}
    fit(build, fitting, description, [ENCODERS.find(config.encoder)], texts)
