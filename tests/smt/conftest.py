import functools
from types import SimpleNamespace

import pytest

from wordorder.align.links import format_links
from wordorder.smt.features import default_weights, write_weights
from wordorder.smt.kneser_ney import estimate
from wordorder.smt.lexical import write_lexical_tables
from wordorder.smt.model import pack
from wordorder.smt.phrase_table import write_tables
from wordorder.sources.demo.grammar import generate_aligned
from wordorder.util.files import write_lines, write_tokens

_NAMES = "source target links backward forward phrases reordering arpa model weights dev reference"


def _train(folder, pairs, dev, **options):
    """Run every stage up to the packed model, and return the files by name."""
    files = SimpleNamespace(**{name: folder / name for name in _NAMES.split()})
    write_tokens(files.source, [pair[0] for pair in pairs])
    write_tokens(files.target, [pair[1] for pair in pairs])
    write_lines(files.links, [format_links(pair[2]) for pair in pairs])
    write_tokens(files.dev, [pair[0] for pair in dev])
    write_tokens(files.reference, [pair[1] for pair in dev])
    corpus = files.source, files.target, files.links
    lexical = {"source_given_target": files.backward, "target_given_source": files.forward}
    tables = {"phrase_table": files.phrases, "reordering_table": files.reordering}
    write_lexical_tables(*corpus, **lexical)
    write_tables(*corpus, **lexical, **tables, needed=[files.dev], **options)
    estimate([files.target], files.arpa)
    pack(files.phrases, files.reordering, files.arpa, [files.dev], files.model)
    write_weights(files.weights, default_weights())
    return files


@pytest.fixture
def train(tmp_path_factory):
    return lambda *args, **options: _train(tmp_path_factory.mktemp("smt"), *args, **options)


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """An English-Kannada system from generated text, packed for 200 other sentences."""
    pairs = list(generate_aligned(1000, seed=1))
    return _train(tmp_path_factory.mktemp("toy"), pairs[:800], pairs[800:])


@pytest.fixture(scope="session")
def reference_arpa(moses, tmp_path_factory):
    """Give our own model of one side of the reference corpus."""

    @functools.cache
    def arpa(language):
        path = tmp_path_factory.mktemp("lm") / f"{language}.arpa"
        estimate([moses / f"corpus/train.{language}.gz"], path)
        return path

    return arpa


@pytest.fixture(scope="session", params=["kn-en", "en-kn"])
def reference(request, moses, reference_arpa, tmp_path_factory):
    """Our own system from the reference corpus and links, for its dev and test sets."""
    source, target = request.param.split("-")
    folder = tmp_path_factory.mktemp(request.param)
    files = SimpleNamespace(**{name: folder / name for name in _NAMES.split()})
    files.direction, files.expected = request.param, moses / "smt" / request.param
    files.dev, files.test = (moses / f"corpus/{split}.{source}" for split in ("dev", "test"))
    files.reference, files.arpa = moses / f"corpus/dev.{target}", reference_arpa(target)
    corpus = [moses / f"corpus/train.{language}.gz" for language in (source, target)]
    corpus.append(moses / "align/train.en-kn.grow-diag-final-and.gz")
    lexical = {"source_given_target": files.backward, "target_given_source": files.forward}
    tables = {"phrase_table": files.phrases, "reordering_table": files.reordering}
    needed, flip = [files.dev, files.test], source == "kn"
    write_lexical_tables(*corpus, flip=flip, **lexical)
    write_tables(*corpus, flip=flip, **lexical, **tables, needed=needed, max_translations=None)
    pack(files.phrases, files.reordering, files.arpa, needed, files.model)
    return files
