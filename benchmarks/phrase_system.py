"""Measure each job of a phrase-based system, on the first pairs of an aligned corpus.

Usage: python benchmarks/phrase_system.py SRC TGT LINKS TEST [--pairs 20000 100000]

The texts are tokenised, and TEST holds other source sentences, of which 100 are translated. Each
job runs in a process of its own, with one worker. Its memory is the peak of its anonymous pages,
sampled from Linux's /proc every 10 ms; pages of mapped files are left out, since the system takes
them back when it needs to. The last columns continue the line through the two sizes to 4.5M pairs.
"""

import argparse
import itertools
import multiprocessing
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from wordorder.config.sections import LanguageModel, Phrases, Search
from wordorder.lm.kneser_ney import estimate
from wordorder.lm.ngram import pack_language_model
from wordorder.translation.phrase.features import default_weights, write_weights
from wordorder.translation.phrase.table.moses_tables import write_moses_tables
from wordorder.translation.phrase.table.phrase_table import build_phrase_table, write_lexical_tables
from wordorder.util.files import read_lines, read_tokens, write_lines, write_tokens

FULL_SIZE = 4_500_000
Job = Callable[[], object]


def translate(count: int) -> None:
    # Imported here, so that only these jobs pay for Numba, as in the workflow.
    from wordorder.translation.phrase import engine
    from wordorder.translation.phrase.decoding.model import PhraseModel
    from wordorder.translation.phrase.decoding.stack_decoder import Decoder
    from wordorder.translation.phrase.features import read_weights

    decoder = Decoder(PhraseModel("table", "lm"), read_weights("weights"), Search())
    sentences = itertools.islice(read_tokens("test"), count)
    write_tokens("output", engine.translate(decoder, sentences, None))


def jobs() -> Iterator[tuple[str, Job, str]]:
    """Yield each job's name, the job, and what it writes in the working directory."""
    corpus = "source", "target", "links"
    order = LanguageModel.order
    yield "estimate", partial(estimate, ["target"], "arpa", order=order, lmplz=None), "arpa"
    yield "pack", partial(pack_language_model, "arpa", "lm"), "lm/*"
    lexical = partial(write_lexical_tables, source_given_target="e2f", target_given_source="f2e")
    yield "lexical tables", partial(lexical, *corpus), "?2?"
    build = partial(build_phrase_table, *corpus, flip=False, **lexical.keywords)
    yield "phrase table", partial(build, settings=Phrases(), folder="table", workers=1), "table/*"
    export = partial(write_moses_tables, phrase_table="p.gz", reordering_table="r.gz")
    yield "Moses' tables", partial(export, "table", ["test"]), "*.gz"
    yield "translate 1", partial(translate, 1), "output"
    yield "translate 100", partial(translate, 100), "output"


def measure(job: Job) -> tuple[float, float]:
    """Return a job's CPU seconds, and its peak of anonymous memory in MB."""
    before, peak = os.times(), 0
    process = multiprocessing.get_context("fork").Process(target=job)
    process.start()
    while process.is_alive():
        status = Path(f"/proc/{process.pid}/status").read_text()
        peak = max([peak, *map(int, re.findall(r"RssAnon:\s*(\d+)", status))])
        process.join(0.01)
    if process.exitcode:
        raise SystemExit("A job failed.")
    after = os.times()
    seconds = after.children_user + after.children_system
    return seconds - before.children_user - before.children_system, peak * 1024 / 1e6


def megabytes(pattern: str) -> float:
    return sum(path.stat().st_size for path in Path().glob(pattern)) / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs=4, type=lambda name: Path(name).resolve())
    parser.add_argument("--pairs", nargs=2, type=int, default=[20_000, 100_000])
    options = parser.parse_args()
    (few, many), rounds = options.pairs, []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        write_lines("test", read_lines(options.files[3]))
        write_weights("weights", default_weights())
        # The first round only fills Numba's cache.
        for pairs in 500, few, many:
            for name, path in zip(("source", "target", "links"), options.files, strict=False):
                write_lines(name, itertools.islice(read_lines(path), pairs))
            corpus = 0.0, 0.0, sum(map(megabytes, ("source", "target", "links")))
            costs = {name: (*measure(job), megabytes(output)) for name, job, output in jobs()}
            rounds.append({"the corpus": corpus, **costs})

    units = "CPU s", "MB of memory", "MB of disk"
    print("job", *(f"{n}: {unit}" for n in (few, many, FULL_SIZE) for unit in units), sep="\t")
    for name in rounds[0]:
        small, large = rounds[1][name], rounds[2][name]
        slopes = (max(0, b - a) / (many - few) for a, b in zip(small, large, strict=True))
        full = (b + slope * (FULL_SIZE - many) for b, slope in zip(large, slopes, strict=True))
        print(name, *(f"{figure:.1f}" for figure in (*small, *large, *full)), sep="\t")


if __name__ == "__main__":
    main()
