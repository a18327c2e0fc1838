"""Score and time a reorderer's search alone, with its n-gram model, and with a checkpoint.

Usage: python benchmarks/language_models.py FOLDER INPUT REFERENCE [--lm CHECKPOINT] [--lines N]

FOLDER is that of a system such as pointer+lm, and the texts are tokenised. All runs on one core.
--alone leaves the reorderer out, as for shuffled words. --plain adds the checkpoint in a plain
loop: the same search, one sentence at a time, with no cache and a softmax at every position.
"""

import argparse
import itertools
import time
from dataclasses import replace
from typing import Any

import torch
from torch import Tensor

from wordorder.api.loading import open_orderer
from wordorder.lm.causal import CausalModel, Table
from wordorder.metrics.scoring import score
from wordorder.util.files import read_lines


class PlainLoop(CausalModel):
    """Its table holds the pieces themselves, and it reads a whole prefix again for each."""

    def __init__(self, model: CausalModel) -> None:
        vars(self).update(vars(model), _first_cache=torch.tensor([model._start]))

    def budget(self, beam: int) -> int:
        return 1

    def _read(self, ids: Tensor, paths: Tensor, table: Table) -> tuple[Tensor, Tensor]:
        added = table.add(ids)
        paths = torch.cat([paths, added[:, None]], 1)
        lengths = (paths >= 0).sum(1)
        prefixes = table.rows[paths.gather(1, (paths < 0).argsort(stable=True)).clamp(0)]
        scores = self._model(prefixes[:, : int(lengths.max())]).logits.log_softmax(-1)
        return added, scores[torch.arange(len(ids)), lengths - 1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder")
    parser.add_argument("texts", nargs=2)
    parser.add_argument("--lm", metavar="CHECKPOINT")
    parser.add_argument("--lines", type=int)
    parser.add_argument("--alone", action="store_true")
    parser.add_argument("--plain", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    lines, wanted = (list(itertools.islice(read_lines(t), options.lines)) for t in options.texts)
    own: Any = open_orderer(options.folder, None, None, "en", "cpu")
    models = {"none": replace(own, weight=0), "the folder's": own}
    if options.lm:
        fused: Any = open_orderer(options.folder, options.lm, None, "en", "cpu")
        models[options.lm] = fused
        if options.plain:
            models["in a plain loop"] = replace(fused, lm=PlainLoop(fused.lm))
    if options.alone:
        del models["none"]
        models = {name: replace(each, reorderer=None, weight=1) for name, each in models.items()}
    print("language model\tBLEU\tRIBES\tCPU seconds a sentence")
    for name, model in models.items():
        model.reorder(["a b"])  # Numba compiles.
        start = time.process_time()
        outputs = model.reorder(lines)
        seconds, scores = (time.process_time() - start) / len(lines), score(outputs, wanted)
        print(f"{name}\t{scores['bleu']:.1f}\t{scores['ribes']:.3f}\t{seconds:.4f}", flush=True)


if __name__ == "__main__":
    main()
