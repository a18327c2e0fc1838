"""Measure the time and memory of each text stage, on the first pairs of a raw corpus.

Usage: python benchmarks/stages.py SRC TGT --languages en ja --pairs 40000 400000 [--workers 2]

Each stage runs in a process of its own. Memory is the peak of its largest process.
"""

import argparse
import itertools
import os
import tempfile
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from wordorder.align.directional import align
from wordorder.align.il import Policy, write_il
from wordorder.align.symmetrise import symmetrise_files
from wordorder.corpus.archives import read_text
from wordorder.corpus.bpe import count_pieces, learn_codes
from wordorder.corpus.languages import default_tokenizer, has_case
from wordorder.corpus.sources import read_sources
from wordorder.corpus.split import split_corpus
from wordorder.corpus.tokenise import tokenise_rows
from wordorder.corpus.truecase import learn_truecaser, truecase_column
from wordorder.files import write_lines
from wordorder.probe.sampling import sample_split
from wordorder.smt.kneser_ney import estimate
from wordorder.smt.lexical import write_lexical_tables
from wordorder.smt.model import pack
from wordorder.smt.tables import write_tables

Stage = tuple[str, Callable[[], object]]


def corpus_stages(languages: Sequence[str], workers: int) -> Iterator[Stage]:
    """Yield each stage in its order. They read and write in the working directory."""
    yield "read", partial(read_sources, [{"files": ["raw0", "raw1"]}], languages, "rows")
    tokenisers = [{"language": code, "tokenizer": default_tokenizer(code)} for code in languages]
    yield "tokenise", partial(tokenise_rows, "rows", "tokens", tokenisers, workers)
    splits = {name: name for name in ("train", "dev", "test")}
    split = partial(split_corpus, "tokens", {}, splits, "stats", name="", seed=1, max_tokens=80)
    holdout = {"dev": 500, "test": 1000}
    yield "split", partial(split, holdout=holdout, deduplicate=True, remove_overlap=True)
    for side, code in enumerate(languages):
        yield "truecase", partial(learn_truecaser, "train", side, "cases", has_case(code))
        for name in ("train", "test"):
            yield (
                "truecase",
                partial(truecase_column, name, side, "cases", f"{name}{side}", workers),
            )
    yield "learn BPE", partial(learn_codes, ["train0"], 32_000, "codes", workers)
    yield "count pieces", partial(count_pieces, ["train0"], "codes", "pieces", workers)


def study_stages(pairs: int, workers: int) -> Iterator[Stage]:
    aligned = ("train0", "train1", "links")
    for name in ("forward", "reverse"):
        yield "align", partial(align, ["train0"], ["train1"], [name], reverse=name == "reverse")
    yield "symmetrise", partial(symmetrise_files, "forward", "reverse", "links", workers)
    il = partial(write_il, *aligned, flip=False, policy=Policy())
    yield "IL", partial(il, text="il", order="order", stats="stats")
    sample = partial(sample_split, "train0", x="x", y="y", stats="stats", max_tokens=80, seed="1")
    yield "sample WRD", partial(sample, count=pairs)
    yield "language model", partial(estimate, ["train1"], "arpa")
    lexical = partial(write_lexical_tables, source_given_target="e2f", target_given_source="f2e")
    yield "lexical tables", partial(lexical, *aligned)
    tables = partial(write_tables, *aligned, **lexical.keywords, needed=["test0"], workers=workers)
    yield "phrase tables", partial(tables, phrase_table="phrases", reordering_table="turns")
    yield "pack", partial(pack, "phrases", "turns", "arpa", ["test0"], "model")


def measure(stage: Callable[[], object]) -> tuple[float, float, float]:
    """Return the seconds, the CPU seconds and the peak megabytes."""
    start = time.perf_counter()
    if not (child := os.fork()):
        try:
            stage()
        except Exception:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)
    _, status, usage = os.wait4(child, 0)
    if status:
        raise SystemExit("A stage failed.")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs=2, type=lambda name: Path(name).resolve())
    parser.add_argument("--languages", nargs=2, required=True)
    parser.add_argument("--pairs", nargs="+", type=int, default=[40_000, 400_000])
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    print("pairs\tstage\tseconds\tCPU seconds\tpeak MB")
    for pairs in options.pairs:
        with tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            for side, text in enumerate(options.texts):
                write_lines(f"raw{side}", itertools.islice(read_text(text), pairs))
            stages = itertools.chain(
                corpus_stages(options.languages, options.workers),
                study_stages(pairs, options.workers),
            )
            for name, group in itertools.groupby(stages, key=lambda stage: stage[0]):
                wall, cpu, peak = zip(*(measure(stage) for _, stage in group), strict=True)
                print(
                    f"{pairs}\t{name}\t{sum(wall):.1f}\t{sum(cpu):.1f}\t{max(peak):.0f}", flush=True
                )


if __name__ == "__main__":
    main()
