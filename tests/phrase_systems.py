"""Fixtures for the tests of language models and of phrase-based systems."""

import functools
import itertools
from types import SimpleNamespace

import pytest

from wordorder.align.links import format_links
from wordorder.config.sections import Phrases
from wordorder.lm.arpa import write_arpa
from wordorder.lm.kneser_ney import estimate
from wordorder.lm.ngram import pack_language_model
from wordorder.sources.demo import generate_aligned
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import Decoder
from wordorder.translation.phrase.engine import translate
from wordorder.translation.phrase.features import default_weights, read_weights, write_weights
from wordorder.translation.phrase.table.phrase_table import build_phrase_table, write_lexical_tables
from wordorder.util.files import write_lines, write_tokens

_NAMES = "source target links backward forward table arpa lm weights dev reference"


def _files(folder):
    return SimpleNamespace(**{name: folder / name for name in _NAMES.split()})


def _build_table(files, corpus, settings, flip=False, workers=1):
    lexical = {"source_given_target": files.backward, "target_given_source": files.forward}
    write_lexical_tables(*corpus, flip=flip, **lexical)
    build_phrase_table(
        *corpus, flip=flip, **lexical, settings=settings, folder=files.table, workers=workers
    )


def _train(folder, pairs, dev=(), workers=1, **settings):
    """Run every stage before tuning, and return the files by name."""
    files = _files(folder)
    write_tokens(files.source, [pair[0] for pair in pairs])
    write_tokens(files.target, [pair[1] for pair in pairs])
    write_lines(files.links, [format_links(pair[2]) for pair in pairs])
    write_tokens(files.dev, [pair[0] for pair in dev])
    write_tokens(files.reference, [pair[1] for pair in dev])
    corpus = files.source, files.target, files.links
    _build_table(files, corpus, Phrases(**settings), workers=workers)
    estimate([files.target], files.arpa, order=5, lmplz=None)
    pack_language_model(files.arpa, files.lm)
    write_weights(files.weights, default_weights())
    return files


@pytest.fixture
def train(tmp_path_factory):
    return lambda *args, **options: _train(tmp_path_factory.mktemp("smt"), *args, **options)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """An English-Kannada system from generated text, with 200 other sentences as its dev set."""
    pairs = list(generate_aligned(1000, seed=1))
    return _train(tmp_path_factory.mktemp("toy"), pairs[:800], pairs[800:])


@pytest.fixture(scope="session")
def reference_lm(moses, tmp_path_factory):
    """Give our own packed model of one side of the reference corpus."""

    @functools.cache
    def packed(language):
        files = _files(tmp_path_factory.mktemp("lm"))
        estimate([moses / f"corpus/train.{language}.gz"], files.arpa, order=5, lmplz=None)
        pack_language_model(files.arpa, files.lm)
        return files.lm

    return packed


@pytest.fixture(scope="session", params=["kn-en", "en-kn"])
def reference(request, moses, reference_lm, tmp_path_factory):
    """Our own system from the reference corpus and links."""
    source, target = request.param.split("-")
    files = _files(tmp_path_factory.mktemp(request.param))
    files.direction, files.expected = request.param, moses / "smt" / request.param
    files.dev, files.test = (moses / f"corpus/{split}.{source}" for split in ("dev", "test"))
    files.reference, files.lm = moses / f"corpus/dev.{target}", reference_lm(target)
    corpus = [moses / f"corpus/train.{language}.gz" for language in (source, target)]
    corpus.append(moses / "align/train.en-kn.grow-diag-final-and.gz")
    _build_table(files, corpus, Phrases(max_translations=None), flip=source == "kn")
    return files


@pytest.fixture
def packed(tmp_path_factory):
    """Give a function that takes a model in memory through its ARPA file to the mapped form."""

    def pack(model):
        files = _files(tmp_path_factory.mktemp("lm"))
        write_arpa(files.arpa, model)
        pack_language_model(files.arpa, files.lm)
        return files.lm

    return pack


def phrase_engine(table, lm, weights, search, guide=None):
    decoder = Decoder(PhraseModel(table, lm), read_weights(weights), search)
    return SimpleNamespace(
        translate=lambda text, workers=1: translate(decoder, text, guide, workers)
    )


def nbest(decoder, sentence, n, costs=None):
    """List up to n translations with their words and scores, the best first."""
    words, lengths, features = decoder.candidates(sentence, n, costs)
    spelt = iter(decoder.model.spell(words, sentence))
    return [
        SimpleNamespace(words=list(itertools.islice(spelt, length)), score=row @ decoder.weights)
        for length, row in zip(lengths, features, strict=True)
    ]
