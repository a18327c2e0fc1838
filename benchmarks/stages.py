"""Measure the time and memory of each text stage, on the first pairs of a raw corpus.

Usage: python benchmarks/stages.py SRC TGT --languages en ja [--pairs 40000 400000] [--workers 2]
       [--instances 7000000]

Each stage runs in a process of its own, and its memory is the peak of its largest process. The
last column continues the line through the two sizes to 4.5M pairs. With --instances, that many
WRD instances are drawn from the larger corpus, and a training on them is run for one step.
"""

import argparse
import itertools
import os
import sys
import tempfile
import time
import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from wordorder.align.corpus import Bitext, align_splits
from wordorder.align.il import write_il
from wordorder.components import REORDERERS
from wordorder.config.models import Architecture
from wordorder.config.sections import Alignment, Cleaning, Holdout, Language, Policy
from wordorder.corpus.split import split_corpus
from wordorder.probe.examples import own_tokenizer, write_wrd_examples
from wordorder.probe.moves import sample_split
from wordorder.reorder.examples import write_reordering_examples
from wordorder.sources.archives import read_text
from wordorder.sources.read import read_sources
from wordorder.text.bpe import learn_codes
from wordorder.text.subwords import save_subwords
from wordorder.text.tokenise import tokenise_rows
from wordorder.text.truecase import learn_truecaser, truecase_column
from wordorder.util.files import write_lines

Stage = tuple[str, Callable[[], object]]
FULL_SIZE = 4_500_000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def corpus_stages(languages: Sequence[str], workers: int) -> Iterator[Stage]:
    """Yield each stage in its order. They read and write in the working directory."""
    yield "read", partial(read_sources, [{"files": ["raw0", "raw1"]}], languages, "rows")
    tokenisers = [Language(code=code) for code in languages]
    yield "tokenise", partial(tokenise_rows, "rows", "tokens", tokenisers, workers)
    split = partial(
        split_corpus, "tokens", None, None, ["train", "dev", "test"], "stats", name="", seed=1
    )
    yield (
        "split",
        partial(split, holdout=Holdout(500, 1000), cleaning=Cleaning(), languages=tokenisers),
    )
    # The first language comes last, since its truecaser is the one that the subwords need.
    for side, language in reversed(list(enumerate(tokenisers))):
        yield "truecase", partial(learn_truecaser, "train", side, "cases", language)
        for name in ("train", "test"):
            output = f"{name}{side}"
            yield (
                "truecase",
                partial(truecase_column, name, side, "cases", output, language, workers),
            )
    yield "learn BPE", partial(learn_codes, ["train0"], 32_000, "codes", workers)
    subwords = partial(save_subwords, "subwords", tokenisers[0], "cases", "codes")
    yield "vocabulary", partial(subwords, ["train0"], workers)


def reordering_stages(workers: int) -> Iterator[Stage]:
    text, settings = Bitext(["train0"], ["train1"]), Alignment(model="fast_align")
    yield "align", partial(align_splits, text, ["links"], settings, workers=workers)
    il = partial(write_il, "train1", "train0", "links", flip=True, policy=Policy())
    yield "IL", partial(il, text="il", order="order", stats="stats")
    examples = partial(write_reordering_examples, "train0", "order", "subwords", "examples")
    yield (
        "apply BPE",
        partial(examples, reorderer=REORDERERS.find("transformer"), to_il=False, workers=workers),
    )


def wrd_stages(instances: int, workers: int) -> Iterator[Stage]:
    def encode(split: str) -> None:
        tokenizer = own_tokenizer("subwords", "word")
        write_wrd_examples(f"{split}.x", f"{split}.y", tokenizer, f"{split}.wrd", workers)

    def sample(split: str, count: int) -> None:
        x, y, language = f"{split}.x", f"{split}.y", Language(code="und")
        text, seed = f"{split}0", "1"
        sample_split(
            text, x=x, y=y, stats="stats", count=count, language=language, max_tokens=80, seed=seed
        )

    for split, count in ("train", instances), ("test", 100):
        yield "sample WRD", partial(sample, split, count)
    for split in "train", "test":
        yield "encode WRD", partial(encode, split)


def train_one_step() -> None:
    """Do a whole training job with a tiny network, so that its time is that of starting."""
    from wordorder.nn.batches import Training
    from wordorder.nn.train.fitting import Fit
    from wordorder.probe.training import train_detector

    shape = Architecture(layers=1, width=16, feed_forward=16, heads=2)
    plan = Training(
        steps=1,
        validate_every=1,
        batch_size=500,
        batch_unit="sentences",
        learning_rate=0.001,
        seed=1,
    )
    job = Fit("train.wrd", "test.wrd", plan, "detector", "checkpoints")
    train_detector("wrd", shape, 0, job, Path("subwords"))


def measure(stage: Callable[[], object]) -> Cost:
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
    cpu = usage.ru_utime + usage.ru_stime
    return Cost(time.perf_counter() - start, cpu, usage.ru_maxrss / 1000)


def costs(*stages: Iterable[Stage]) -> dict[str, Cost]:
    """Run the stages, and add up those of one name."""
    found = {}
    for name, group in itertools.groupby(itertools.chain(*stages), key=lambda stage: stage[0]):
        wall, cpu, peak = zip(*(measure(stage) for _, stage in group), strict=True)
        found[name] = Cost(sum(wall), sum(cpu), max(peak))
        print(f"{name}: {sum(wall):.1f} s, {max(peak):.0f} MB", file=sys.stderr)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs=2, type=lambda name: Path(name).resolve())
    parser.add_argument("--languages", nargs=2, required=True)
    parser.add_argument("--pairs", nargs=2, type=int, default=[40_000, 400_000])
    parser.add_argument("--workers", type=int, default=1)
    parser.add_argument("--instances", type=int)
    options = parser.parse_args()
    (few, many), workers, tables, last = options.pairs, options.workers, [], {}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # The first round only fills Numba's cache.
        for pairs in 3000, few, many:
            for side, text in enumerate(options.texts):
                write_lines(f"raw{side}", itertools.islice(read_text(text), pairs))
            studies = reordering_stages(workers), wrd_stages(pairs, workers)
            tables.append(costs(corpus_stages(options.languages, workers), *studies))
        if options.instances:
            last = costs(wrd_stages(options.instances, workers), [("one step", train_one_step)])

    headings = (f"{pairs} {unit}" for pairs in (few, many) for unit in ("s", "CPU s", "MB"))
    print("stage", *headings, f"{FULL_SIZE} MB", sep="\t")
    for name in tables[0]:
        small, large = (table[name] for table in tables[1:])
        slope = max(0, large.megabytes - small.megabytes) / (many - few)
        figures = *small, *large, large.megabytes + slope * (FULL_SIZE - many)
        print(name, *(f"{figure:.1f}" for figure in figures), sep="\t")
    for name, cost in last.items():
        print(f"{name}, {options.instances} instances", *(f"{x:.1f}" for x in cost), sep="\t")


if __name__ == "__main__":
    main()
