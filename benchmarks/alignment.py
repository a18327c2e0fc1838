"""Measure aligners against human links: their AER, the RIBES of their IL, and their CPU time.

Usage: python benchmarks/alignment.py GOLD_DIR SRC TGT --languages ja en [--pairs 40000]
           [--aligners fast_align eflomal eflomal:5 pretrained]

GOLD_DIR has `src`, `tgt` and `links`. SRC and TGT are raw training text, of which a seeded sample
is tokenised and truecased as in a study. A number after an aligner's name is its stem.
"""

import argparse
import random
import resource
import tempfile
import time
from pathlib import Path

from wordorder.align.corpus import Bitext, align_splits
from wordorder.align.quality import write_quality
from wordorder.align.reading import import_gold
from wordorder.config.sections import HUMAN, Alignment, Gold, Language, LocalSource, Policy
from wordorder.sources.read import read_source
from wordorder.text.tokenise import make_tokeniser
from wordorder.text.truecase import learn_truecaser, truecase_column
from wordorder.util.files import read_table, write_lines

MAX_TOKENS = 80


def prepare(options: argparse.Namespace, folder: Path) -> int:
    """Write both sides of the training text and of the gold set, and count the training pairs."""
    languages = [Language(code=code, repair=True) for code in options.languages]
    tokenisers = list(map(make_tokeniser, languages))
    rows = list(read_source(LocalSource(files=options.train), options.languages))
    random.Random(1).shuffle(rows)
    kept: list[str] = []
    while rows and len(kept) < options.pairs:
        sides = [tokenise(side) for tokenise, side in zip(tokenisers, rows.pop(), strict=True)]
        if all(0 < len(words) <= MAX_TOKENS for words in sides):
            kept.append("\t".join(map(" ".join, sides)))
    write_lines(folder / "train", kept)
    source, target, links = (str(Path(options.gold, name)) for name in ("src", "tgt", "links"))
    import_gold(Gold([source, target], links), folder / "gold", folder / "human")
    for column, language in enumerate(languages):
        truecaser = folder / f"truecaser{column}"
        learn_truecaser(folder / "train", column, truecaser, language)
        for part in "train", "gold":
            text = folder / f"{part}{column}"
            truecase_column(folder / part, column, truecaser, text, language, 1)
    return len(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold")
    parser.add_argument("train", nargs=2)
    parser.add_argument("--languages", nargs=2, required=True)
    parser.add_argument("--pairs", type=int, default=40_000)
    parser.add_argument("--aligners", nargs="+", default=["fast_align", "eflomal", "pretrained"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        print(f"{prepare(options, folder):,} training pairs")
        first, second = options.languages
        print(
            f"aligner\tAER\tlow\thigh\tRIBES {second}\tRIBES {first}\tCPU s\tpeak MB so far",
            flush=True,
        )
        sources, targets = ([folder / f"train{n}", folder / f"gold{n}"] for n in (0, 1))
        for name in options.aligners:
            model, _, stem = name.partition(":")
            settings = Alignment(model=model, stem=int(stem) if stem else None)
            start = time.process_time()
            align_splits(Bitext(sources, targets), [folder / "links"], settings, workers=1)
            seconds = time.process_time() - start
            files = [sources[1], targets[1], folder / "human", folder / "links"]
            label = {"corpus": options.gold, "source": first, "target": second, "system": name}
            write_quality(files, [label], Policy(), 1000, folder / "scores", folder / "tests")
            scores = read_table(folder / "scores")
            ribes = {
                system: [
                    r["value"] for r in scores if (r["system"], r["metric"]) == (system, "ribes")
                ]
                for system in (name, HUMAN)
            }
            peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
            rate = (scores[0][key] for key in ("value", "low", "high"))
            print(name, *rate, *ribes[name], f"{seconds:.1f}", peak, sep="\t", flush=True)
        print(HUMAN, "", "", "", *ribes[HUMAN], sep="\t")


if __name__ == "__main__":
    main()
