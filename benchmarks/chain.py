"""Time the way from raw text to IL and subwords: the workflow against the classic chain of tools.

Usage: python benchmarks/chain.py SRC TGT --languages en de [--cores 1 2] [--merges 3000]

The chain is sacremoses, subword-nmt and sil-thot's fast_align, one after another. Its tokeniser and
aligner get all the cores; its other steps are slower with more than one. It stops at the
symmetrised links, while the workflow also cleans the corpus, draws a hold-out, and writes the IL.
"""

import argparse
import multiprocessing
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from itertools import product
from pathlib import Path

from wordorder.sources.archives import read_text
from wordorder.util.files import read_parallel, write_json, write_lines
from wordorder.util.parallel import chunked

TEXT_TOOLS = """
sacremoses -q -j {cores} -l {code} tokenize < raw.{code} > tokens.{code}
sacremoses -q train-truecase -m cases.{code} < tokens.{code}
sacremoses -q truecase -m cases.{code} < tokens.{code} > true.{code}
subword-nmt learn-bpe -s {merges} -i true.{code} -o codes.{code}
subword-nmt apply-bpe -c codes.{code} -i true.{code} -o pieces.{code}
"""


def run(*command: str) -> None:
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        raise SystemExit(done.stderr[-3000:])


def classic(languages: Sequence[str], merges: int, cores: int) -> None:
    for code in languages:
        run("sh", "-ec", TEXT_TOOLS.format(code=code, merges=merges, cores=cores))
    os.environ["OMP_NUM_THREADS"] = str(cores)
    from thot.alignment import FastAlignModel, SymmetrizationHeuristic, SymmetrizedAligner

    texts, models = [f"true.{code}" for code in languages], [FastAlignModel(), FastAlignModel()]
    for model, files in zip(models, (texts, texts[::-1]), strict=True):
        model.variational_bayes = True
        model.read_sentence_pairs(*files)
        model.start_training()
        for _ in range(4):
            model.train()
        model.end_training()
    aligner = SymmetrizedAligner(*models)
    aligner.heuristic = SymmetrizationHeuristic.GROW_DIAG_FINAL_AND
    for chunk in chunked(read_parallel(*texts), 1000):
        aligner.get_best_alignments(*zip(*chunk, strict=True))


def wordorder(languages: Sequence[str], merges: int, cores: int) -> None:
    corpus = {"languages": languages, "train": [{"files": [f"raw.{code}" for code in languages]}]}
    study = {"name": "x", "corpora": {"c": corpus}, "reordering": {}}
    # The same work as the classic chain does.
    study |= {"text": {"merges": merges, "repair": False}, "alignment": {"model": "fast_align"}}
    write_json("study.json", study)
    places = product(languages, ["train", "dev", "test"])
    targets = [f"results/x/il/c/{split}.{code}" for code, split in places]
    targets += [f"results/x/examples/reordering/c/{code}/transformer/train" for code in languages]
    run("wordorder", "run", *targets, "--cores", str(cores), "--configfile", "study.json")


def seconds(chain: Callable[..., None], options: argparse.Namespace, cores: int) -> float:
    """Time a chain in a folder and a process of its own, which is held to this many cores."""

    def confined(folder: str) -> None:
        os.chdir(folder)
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])
        chain(options.languages, options.merges, cores)

    with tempfile.TemporaryDirectory() as folder:
        for text, code in zip(options.texts, options.languages, strict=True):
            write_lines(Path(folder, f"raw.{code}"), read_text(text))
        process = multiprocessing.get_context("fork").Process(target=confined, args=[folder])
        start = time.perf_counter()
        process.start()
        process.join()
        if process.exitcode:
            raise SystemExit(f"The {chain.__name__} chain failed.")
        return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("texts", nargs=2, type=Path)
    parser.add_argument("--languages", nargs=2, required=True, help="two that Moses tokenises")
    parser.add_argument("--cores", nargs="+", type=int, default=[1, 2])
    parser.add_argument("--merges", type=int, default=3000)
    options = parser.parse_args()
    print("cores\twordorder\tclassic\tratio", flush=True)
    for cores in options.cores:
        ours, theirs = (seconds(chain, options, cores) for chain in (wordorder, classic))
        print(f"{cores}\t{ours:.1f}\t{theirs:.1f}\t{theirs / ours:.2f}", flush=True)


if __name__ == "__main__":
    main()
