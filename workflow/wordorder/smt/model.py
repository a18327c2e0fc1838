"""All that the decoder needs to translate some given texts, packed to load at once."""

import functools
import logging
import operator
import zipfile
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wordorder.errors import UserError
from wordorder.smt import language_model
from wordorder.smt.arpa import UNKNOWN, read_arpa
from wordorder.smt.arrays import Array, Vocabulary
from wordorder.smt.escaping import escape, unescape
from wordorder.smt.features import DISTORTION, PHRASES, TRANSLATION, UNKNOWN_WORDS, WORDS
from wordorder.smt.language_model import NOTHING, LanguageModel, walk
from wordorder.util.files import PathLike, in_step, read_lines, read_tokens, replacing
from wordorder.util.jit import kernel

logger = logging.getLogger(__name__)

# Moses' cost of a copied word, and its floor under every log probability.
_LOWEST_SCORE = -100.0
_SEPARATOR = " ||| "

_TARGET = np.dtype(
    [
        ("start", np.int32),  # where its words lie in the model's `words`
        ("end", np.int32),
        ("lm", np.float64),  # their log probability with nothing before them
        ("state", np.int32),  # and the state that they then leave
    ],
    align=True,
)


class Model(NamedTuple):
    """`entry_sources`, `targets` and `features` have a row for each phrase pair."""

    sentences: list[str]  # those that it can translate
    source_phrases: list[str]
    vocabulary: list[str]  # of the output
    entry_sources: Array
    targets: Array
    features: Array  # all but DISTORTION and LM, with a score for every orientation
    words: Array  # numbered by `vocabulary`
    lm_words: Array  # the same, numbered by the language model
    lm: LanguageModel


class _Entries:
    """Collects phrase pairs, and for each output word the sentences that can yield it, as bits."""

    def __init__(self) -> None:
        self.phrases, self.vocabulary = Vocabulary(), Vocabulary()
        self.sources, self.lengths, self.words = array("i"), array("i"), array("i")
        self.scores = array("d")
        self.uses: dict[str, int] = defaultdict(int)

    def add(self, source: str, target: list[str], scores: Iterable[float], uses: int) -> None:
        self.sources.append(self.phrases[source])
        self.lengths.append(len(target))
        self.scores.extend(scores)
        for word in target:
            self.words.append(self.vocabulary[word])
            self.uses[word] |= uses

    def take_features(self, listed: int) -> Array:
        """Turn the scores into features, and let go of them. Rows after `listed` copy a word."""
        scores, self.scores = np.asarray(self.scores), array("d")
        np.log(scores.clip(min=np.exp(_LOWEST_SCORE), out=scores), out=scores)
        features = np.zeros((len(self.lengths), DISTORTION), np.float32)
        features[listed:, UNKNOWN_WORDS] = _LOWEST_SCORE
        features[:, WORDS], features[:, PHRASES] = -np.asarray(self.lengths), 1
        features[:, TRANSLATION:] = scores.reshape(-1, DISTORTION - TRANSLATION)
        return features


def _usable_entries(
    phrase_table: PathLike, reordering_table: PathLike, uses: Mapping[str, int]
) -> Iterator[tuple[str, list[str], list[float], int]]:
    """Yield the entries whose source words share a sentence, with those sentences."""
    tables = [phrase_table, reordering_table]
    previous, source, shared = None, "", 0
    for number, lines in enumerate(in_step(list(map(read_lines, tables)), tables), 1):
        phrase, reordering = lines[0].split(_SEPARATOR, 3), lines[1].split(_SEPARATOR, 3)
        try:
            if phrase[:2] != reordering[:2] or len(phrase) < 3:
                raise ValueError
            if phrase[0] != previous:
                previous, source = phrase[0], unescape(phrase[0])
                shared = functools.reduce(operator.and_, (uses.get(w, 0) for w in source.split()))
            if not shared:
                continue
            target, scores = phrase[1].split(), phrase[2].split()
            probabilities = list(map(float, scores + reordering[2].split()))
            if not target or (len(scores), len(probabilities)) != (4, 10):
                raise ValueError
            if not (min(probabilities) >= 0 and sum(probabilities) < np.inf):
                raise ValueError
        except (ValueError, IndexError, TypeError):
            raise UserError(
                f"{phrase_table} and {reordering_table}, line {number}: expected the same "
                "'source ||| target ||| ' in both, then four probabilities in the first and six "
                "in the second. Make the two tables together."
            ) from None
        yield source, target, probabilities, shared


@kernel
def _score_alone(lm: LanguageModel, words: Array, targets: Array) -> None:
    for i in range(len(targets)):
        target = targets[i]
        target.lm, target.state = walk(lm, NOTHING, words, target.start, target.end)


def read_model(
    phrase_table: PathLike,
    reordering_table: PathLike,
    arpa: PathLike,
    sentences: Iterable[Sequence[str]],
) -> Model:
    """Stream the three files, keeping only what can bear on these sentences."""
    lines = list(dict.fromkeys(map(" ".join, sentences)))
    uses: dict[str, int] = defaultdict(int)
    for number, line in enumerate(lines):
        for word in line.split():
            uses[word] |= 1 << number

    entries = _Entries()
    for entry in _usable_entries(phrase_table, reordering_table, uses):
        entries.add(*entry)
    listed = len(entries.sources)
    for word in uses:
        if word not in entries.phrases:
            entries.add(word, [escape(word)], [1.0] * (DISTORTION - TRANSLATION), uses[word])

    lengths, features = np.asarray(entries.lengths), entries.take_features(listed)

    ngrams = read_arpa(arpa, entries.uses)
    lm, numbers = language_model.build(ngrams), Vocabulary(ngrams.vocabulary)
    words = np.asarray(entries.words)
    renumbered = np.array([numbers.get(word, UNKNOWN) for word in entries.vocabulary], np.int32)
    lm_words = renumbered[words]
    targets = np.zeros(len(lengths), _TARGET)
    targets["end"] = np.cumsum(lengths)
    targets["start"] = targets["end"] - lengths
    _score_alone(lm, lm_words, targets)
    if listed and (lm_words[: targets["end"][listed - 1]] == UNKNOWN).mean() > 0.5:
        logger.warning("%s lacks most words of %s. Is it the right language?", arpa, phrase_table)

    vocabulary = list(map(unescape, entries.vocabulary))
    sources = np.asarray(entries.sources)
    return Model(
        lines, list(entries.phrases), vocabulary, sources, targets, features, words, lm_words, lm
    )


def save_model(path: PathLike, model: Model) -> None:
    texts = ("".join(f"{item}\n" for item in items).encode() for items in model[:3])
    with replacing(path) as temporary, temporary.open("wb") as file:
        np.savez(file, *(np.frombuffer(text, np.uint8) for text in texts), *model[3:-1], *model.lm)


def load_model(path: PathLike) -> Model:
    try:
        with np.load(path) as file:
            *texts, sources, targets, features, words, lm_words, ngrams, slots = file.values()
        sentences, phrases, vocabulary = (
            text.tobytes().decode().split("\n")[:-1] for text in texts
        )
    except (ValueError, TypeError, EOFError, zipfile.BadZipFile):
        raise UserError(f"{path} is not a packed model. Pack the tables again.") from None
    lm = LanguageModel(ngrams, slots)
    return Model(sentences, phrases, vocabulary, sources, targets, features, words, lm_words, lm)


def pack(
    phrase_table: PathLike,
    reordering_table: PathLike,
    arpa: PathLike,
    needed: Sequence[PathLike],
    output: PathLike,
) -> None:
    """Write one binary file, from which the `needed` texts can be tuned on or translated."""
    sentences = (sentence for path in needed for sentence in read_tokens(path))
    model = read_model(phrase_table, reordering_table, arpa, sentences)
    save_model(output, model)
    logger.info("Packed %d phrase pairs and %d n-grams.", len(model.targets), len(model.lm.ngrams))


def check_packed(model: Model, source: PathLike) -> None:
    """Refuse a text that the model was not packed for, which it would silently translate worse."""
    known = {"", *model.sentences}
    for number, sentence in enumerate(read_tokens(source), 1):
        if " ".join(sentence) not in known:
            raise UserError(
                f"{source}, line {number}: the model was not made for this sentence. "
                "Name this file among the needed texts of the tables and the packed model."
            )
