"""Decode the reference test set on one core, beside what Moses took and found.

Usage: python benchmarks/smt_decoding.py FOLDER [--stacks 200 50 20]

FOLDER holds the corpus and links, and Moses' weights, outputs and times. Moses is not run here, so
the ratio is fair only on a machine like the one that made them. Neither side counts compiling or
loading.
"""

import argparse
import itertools
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np

from wordorder.config.sections import LanguageModel, Phrases, Search
from wordorder.lm.kneser_ney import estimate
from wordorder.lm.ngram import pack_language_model
from wordorder.translation.phrase.decoding.model import PhraseModel
from wordorder.translation.phrase.decoding.stack_decoder import Decoder
from wordorder.translation.phrase.features import read_weights
from wordorder.translation.phrase.table.phrase_table import build_phrase_table, write_lexical_tables
from wordorder.util.files import read_lines, read_table, read_tokens

COLUMNS = "direction weights limit stack sentences/s Moses/s ratio no_worse mean_gap"


def reference_model(folder: Path, direction: str) -> PhraseModel:
    """Train on Moses' corpus and links, which gives its tables."""
    source, target = (folder / f"corpus/train.{code}.gz" for code in direction.split("-"))
    corpus = source, target, folder / "align/train.en-kn.grow-diag-final-and.gz"
    with tempfile.TemporaryDirectory() as scratch:
        arpa, lm, table = (Path(scratch, name) for name in ("lm.arpa", "lm", "table"))
        estimate([target], arpa, order=LanguageModel.order, lmplz=None)
        pack_language_model(arpa, lm)
        lexical: dict[str, Any] = {
            "flip": direction == "kn-en",
            "source_given_target": Path(scratch, "lex.e2f"),
            "target_given_source": Path(scratch, "lex.f2e"),
        }
        write_lexical_tables(*corpus, **lexical)
        settings = Phrases(max_translations=None)
        build_phrase_table(*corpus, **lexical, settings=settings, folder=table, workers=1)
        return PhraseModel(table, lm)


def measure(decoder: Decoder, sentences: list[list[str]]) -> tuple[float, list[float]]:
    """Return the CPU seconds that the sentences take, and their model scores."""
    decoder.translate(sentences[0])
    start = time.process_time()
    scores = [float(decoder.candidates(s, 1).features[0] @ decoder.weights) for s in sentences]
    return time.process_time() - start, scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stacks", type=int, nargs="+", default=[200, 50, 20])
    arguments = parser.parse_args()
    folder = arguments.folder
    results = read_table(folder / "smt" / "results.tsv")
    moses_seconds = {row["system"]: float(row["decode_cpu_s"]) for row in results}

    print(*COLUMNS.split(), sep="\t")
    for direction in ("kn-en", "en-kn"):
        files = folder / "smt" / direction
        sentences = list(read_tokens(folder / "corpus" / f"test.{direction[:2]}"))
        model = reference_model(folder, direction)
        for name, limit, stack in itertools.product(("default", "tuned"), (6, 0), arguments.stacks):
            weights = read_weights(files / f"{name}.weights")
            seconds, scores = measure(Decoder(model, weights, Search(limit, stack)), sentences)
            lines = read_lines(files / f"{name}.dl{limit}.nbest")
            gaps = np.subtract(scores, [float(line.split(" ||| ")[3]) for line in lines])
            theirs = moses_seconds[f"{direction}.{name}.dl{limit}"]
            speeds = (
                f"{len(scores) / seconds:.0f}\t{len(scores) / theirs:.1f}\t{theirs / seconds:.1f}"
            )
            quality = f"{np.mean(gaps >= -0.01):.1%}\t{gaps.mean():+.3f}"
            print(direction, name, limit, stack, speeds, quality, sep="\t", flush=True)


if __name__ == "__main__":
    main()
