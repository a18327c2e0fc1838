"""Train the aligner's shipped head again, and cross-validate that training on Japanese.

Usage: python benchmarks/head.py GOLD_DIR [--folds 3]

GOLD_DIR has the folders of SETS, each with tokenised `src` and `tgt`, and Pharaoh `links`.
docs/alignment.md says where they come from. With --folds, it also prints the links that each pair
of ja-en gets from a head that has not seen it, for `wordorder aer`.
"""

import argparse
from itertools import chain
from pathlib import Path

import torch
from safetensors.torch import save_file

from wordorder.align.aligners.pretrained.aligner import SHIPPED, PretrainedAligner
from wordorder.align.aligners.pretrained.head import Head
from wordorder.align.aligners.pretrained.training import Example, fit, read_examples
from wordorder.align.links import HumanLinks, format_links
from wordorder.align.reading import read_gold
from wordorder.config.sections import Alignment, Gold
from wordorder.util.parallel import progress_bar

SETS = ["ja-en", "en-sv", "en-cs", "en-fr"]
JAPANESE_REPEATS = 3
"""It is the only set with a distant order, and one of the smallest."""
EPOCHS, RATE, TOP_LAYER = 3, 0.004, 8


def with_function_words(words: list[str], human: HumanLinks) -> HumanLinks:
    """en-cs has only its sure links, so `the` and `of` have none, where other sets join them to
    their noun. A head would learn to link too little, so such links count as possible."""
    linked = {i for i, _ in human.sure}
    bare = [i for i, word in enumerate(words) if i not in linked and any(map(str.isalnum, word))]
    return human._replace(
        possible={(i, j) for i in bare for k, j in human.sure if -1 <= k - i <= 3}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("gold", type=Path)
    parser.add_argument("--folds", type=int, default=0)
    options = parser.parse_args()
    aligner = PretrainedAligner(Alignment(model="pretrained", layer=TOP_LAYER), training=True)
    torch.set_flush_denormal(True)
    pairs, examples = {}, {}
    for name in SETS:
        source, target, links = (str(options.gold / name / f) for f in ("src", "tgt", "links"))
        rows = list(read_gold(Gold([source, target], links)))
        pairs[name] = [(ours.split(), theirs.split()) for ours, theirs, _ in rows]
        gold = [with_function_words(a.split(), h) if name == "en-cs" else h for a, _, h in rows]
        read = read_examples(aligner, pairs[name], gold, [None, None])
        examples[name] = list(progress_bar(read, f"Reading {name}", len(rows)))
    japanese = examples.pop("ja-en")

    def train(own: list[list[Example]]) -> Head:
        torch.manual_seed(0)
        every = chain(*own * JAPANESE_REPEATS, *chain(*examples.values()))
        head = Head(aligner.encoder.layers, aligner.encoder.network.width)
        return fit(head.to(aligner.encoder.device), list(every), EPOCHS, RATE, track=progress_bar)

    weights = train(japanese).state_dict()
    save_file({name: x.half().cpu() for name, x in weights.items()}, SHIPPED)
    for fold in range(options.folds):
        # Neighbouring lines come from one article, so a fold is a run of lines.
        start, stop = (len(japanese) * n // options.folds for n in (fold, fold + 1))
        aligner.head = train(japanese[:start] + japanese[stop:])
        for found in aligner(pairs["ja-en"][start:stop], [None, None]):
            print(format_links(found), flush=True)


if __name__ == "__main__":
    main()
