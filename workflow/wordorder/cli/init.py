"""`wordorder init`: write a study's config for two files, or for one."""

import itertools
import json
import os
import re
import shlex
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wordorder.config.sections import MAX_CPU_PAIRS, LocalSource, statistical_aligner
from wordorder.errors import UserError
from wordorder.sources.read import read_source
from wordorder.text.languages import is_iso_639, known_scripts, subtags, warn_if_unknown
from wordorder.util.files import refuse_to_overwrite, write_lines

MIN_PAIRS = 50
STEM = 4
"""Chosen on the gold sets of docs/alignment.md."""
MAX_PAIRS_FOR_STEMS = 100_000
"""Stems make up for a lack of text, and were measured on small corpora only."""

_CODE = re.compile(r"(?<![^._ -])([A-Za-z]{2,3}(?:[-_][A-Z][A-Za-z]+)?)(?![^._ -])")
# Most words of three letters are also the code of some language.
_FILE_WORDS = {"all", "bpe", "csv", "dev", "hyp", "new", "old", "out", "raw", "ref", "sgm", "src"}
_FILE_WORDS |= {"tar", "tgt", "tok", "trg", "tst", "tsv", "txt", "val", "xml", "zip"}
_NAME = re.compile(r"""^name:\s*["']?([^"'#\r\n]*)""", re.MULTILINE)

_TEMPLATE = """\
# Run this with: wordorder run --configfile {output}
# Add -n to see what would run. docs/config.md in wordorder's repository lists every key.

name: {name}  # the results go to results/<name>/

corpora:
  {corpus}:
    languages: {languages}
    train:  # {pairs:,} {unit}; more sources are concatenated
      - files: {files}{reading}
    holdout: {{dev: {dev}, test: {test}}}  # drawn from train
    # dev: [files: [...]]  # external sets, for translation and probing
    # test: [files: [...]]

{studies}

# demo (seconds a model) | small (minutes on a core) | medium (a GPU) | base (the papers')
size: {size}
# models: {{pointer: {{steps: 2000}}}}  # settings over those of the size

seeds: [1]  # [1, 2, 3] gives the spread over seeds"""

_PARALLEL = """\
# `pretrained` makes the best word links, at about 25 pairs a second on a core. `eflomal` is
# quicker on a large corpus. docs/alignment.md compares them.
alignment: {aligner}

# Remove a study that you do not want.
reordering:  # restore the word order from that of the other language
  systems: [transformer, transformer-constrained, pointer, pointer+lm]
smt:  # phrase-based and neural translation, with and without reordering
  systems: [lexicalized, lexicalized-wide, guided, monotone, monotone+transformer,
            monotone+transformer-constrained, monotone+pointer, monotone+pointer+lm,
            preorder+monotone, preorder+lexicalized, neural]
probing: {{}}  # how much encoders of the first language know about word order"""

_MONOLINGUAL = """\
probing:  # how much encoders know about word order
  encoders: [rnn, san, disan]
  # pretrained: [google-bert/bert-base-multilingual-cased]  # docs/probing.md"""


def language_of(name: str, other: str = "") -> str:
    """Take the last language code in a file's name, as in train.en, news.pt-BR.gz or de.txt.

    If the name differs from the `other` file's only in a code, that code is taken, however rare.
    """
    own, others = Path(name).name, Path(other).name
    for match in reversed(list(_CODE.finditer(own))):
        before, after = own[: match.start()], own[match.end() :]
        other_side = re.fullmatch(f"{re.escape(before)}{_CODE.pattern}{re.escape(after)}", others)
        differs = other_side and other_side[1] != match[1]
        if (before or after) and differs and _may_be_code(match[1]):
            return match[1]
    codes = filter(_may_be_code, _CODE.findall(own))
    if common := [code for code in codes if len(subtags(code)[0]) == 2 or known_scripts(code)]:
        return common[-1]
    raise UserError(f"The name of {name} does not tell its language. Add, say, --languages en de.")


def _may_be_code(word: str) -> bool:
    return word.lower() not in _FILE_WORDS and is_iso_639(word)


def _unused_name(pair: str, file: str, output: str) -> str:
    """Name the study so that it shares no results folder with another that is set up here."""
    folders = [Path(), *Path().glob("*/"), Path(output).parent]
    configs = [path for folder in folders for path in folder.glob("*.y*ml")]
    taken = {path.name for path in Path().glob("results/*")}
    for path in configs:
        # Some corpora come with huge YAML files, and other people's need not be readable.
        with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as config:
            taken.update(name.strip() for name in _NAME.findall(config.read(100_000)))
    stem = re.sub(r"\W+", "-", Path(file).name.partition(".")[0]).strip("-") or "2"
    names = itertools.chain([pair, f"{pair}-{stem}"], (f"{pair}-{n}" for n in itertools.count(2)))
    # Some file systems ignore case.
    return next(name for name in names if name.lower() not in map(str.lower, taken))


def size_for(pairs: int, gpu: bool) -> str:
    if pairs < 2_000:
        return "demo"
    if pairs < 100_000 or not gpu:
        return "small"
    return "medium" if pairs <= 1_000_000 else "base"


def write_study(
    files: Sequence[str],
    output: str,
    languages: Sequence[str] | None,
    encoding: str | None,
    column: str | None = None,
) -> str:
    """Check the files, write the config, and return what to tell the user."""
    refuse_to_overwrite(output)
    for name in files:
        # /dev/stdin may be redirected from a file now, but will not be when the study runs.
        is_stream = name.startswith(("/dev/fd/", "/dev/std", "/proc/"))
        if os.path.exists(name) and (is_stream or not os.path.isfile(name)):
            raise UserError(f"{name} is a pipe or a folder, but a study needs a file. Save it.")
    languages = languages or list(map(language_of, files, files[::-1]))
    if len(languages) != len(files):
        raise UserError(f"Give --languages one code for each file ({len(files)}).")
    if len({code.lower() for code in languages}) < len(files):
        raise UserError(
            f"Both files seem to be in '{languages[0]}'. Name two codes with --languages."
        )
    for code in languages:
        warn_if_unknown(code)
    source = LocalSource(files=list(files))
    if encoding:
        source["encoding"] = encoding
    if column:
        source["columns"] = [int(column) if column.isdecimal() else column] * len(files)
    rows, unit = read_source(source, languages), "pairs" if files[1:] else "sentences"
    if (pairs := sum(map(all, rows))) < MIN_PAIRS:
        raise UserError(
            f"There are {pairs} {unit} in {' and '.join(files)}. A study needs at least "
            f"{MIN_PAIRS}, and tens of thousands to learn anything."
        )
    gpu = bool(shutil.which("nvidia-smi"))
    size = size_for(pairs, gpu)
    quoted = {
        "name": _unused_name("-".join(languages), files[0], output),
        "corpus": "-".join(languages),
        "languages": languages,
        "files": files,
    }
    stem = STEM if pairs <= MAX_PAIRS_FOR_STEMS else "null"
    aligner = f"{{model: {statistical_aligner()}, stem: {stem}}}"
    if gpu or pairs <= MAX_CPU_PAIRS:
        aligner = "{model: pretrained}"
    text = _TEMPLATE.format(
        **{key: json.dumps(value, ensure_ascii=False) for key, value in quoted.items()},
        reading="".join(
            f"\n        {k}: {json.dumps(v)}" for k, v in source.items() if k != "files"
        ),
        dev=min(500, pairs // 20),
        test=min(3000 if pairs >= 100_000 else 1000, pairs // 10),
        output=shlex.quote(output),
        pairs=pairs,
        size=size,
        unit=unit,
        studies=_PARALLEL.format(aligner=aligner) if files[1:] else _MONOLINGUAL,
    )
    write_lines(output, [text])
    return (
        f"Wrote {output} for {pairs:,} {'-'.join(languages)} {unit}, at size {size}. "
        f"Its results will be in results/{quoted['name']}/. "
        f"Now run: wordorder run --configfile {shlex.quote(output)}"
    )
