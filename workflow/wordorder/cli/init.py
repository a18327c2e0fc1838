"""`wordorder init`: write a study's config for two files."""

import json
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from wordorder.errors import UserError
from wordorder.sources.read import read_source
from wordorder.text.languages import is_iso_639
from wordorder.util.files import write_lines

FEWEST_PAIRS = 50

_TEMPLATE = """\
# Run this with: wordorder run --configfile {output}
# Add -n to see what would run. docs/config.md in wordorder's repository lists every key.

name: {name}  # the results go to results/<name>/

corpora:
  {corpus}:
    languages: {languages}
    train:  # {pairs:,} pairs; more sources are concatenated
      - files: {files}{encoding}
    holdout: {{dev: {dev}, test: {test}}}  # drawn from train
    # dev: [files: [...]]  # external sets, for translation and probing
    # test: [files: [...]]

# Remove a study that you do not want.
reordering: {{}}  # restore the word order from that of the other language
smt: {{}}  # phrase-based translation, with and without neural reordering
probing: {{}}  # how much encoders of the first language know about word order

# demo (seconds a model) | small (minutes on a core) | medium (a GPU) | base (the papers')
size: {size}
# models: {{pointer: {{steps: 2000}}}}  # settings over those of the size

seeds: [1]  # [1, 2, 3] gives the spread over seeds"""


def language_of(name: str) -> str:
    """Take the last language code in a file's name, as in train.en, news.pt-BR.gz or de.txt."""
    codes = re.findall(
        r"(?<![^._-])([A-Za-z]{2,3}(?:[-_][A-Z][A-Za-z]+)?)(?![^._-])", Path(name).name
    )
    if known := [code for code in codes if is_iso_639(code)]:
        return known[-1]
    raise UserError(f"The name of {name} does not tell its language. Add, say, --languages en de.")


def size_for(pairs: int, gpu: bool) -> str:
    if pairs < 2_000:
        return "demo"
    if pairs < 100_000 or not gpu:
        return "small"
    return "medium" if pairs <= 1_000_000 else "base"


def write_study(
    files: Sequence[str], output: str, languages: Sequence[str] | None, encoding: str | None
) -> str:
    """Check the files, write the config, and return what to tell the user."""
    if Path(output).exists():
        raise UserError(f"{output} exists already. Remove it, or choose another with --output.")
    languages = languages or list(map(language_of, files))
    if languages[0] == languages[1]:
        raise UserError(
            f"Both files seem to be in '{languages[0]}'. Name two codes with --languages."
        )
    rows = read_source({"files": files, "encoding": encoding}, languages)
    if (pairs := sum(map(all, rows))) < FEWEST_PAIRS:
        raise UserError(
            f"{files[0]} and {files[1]} have {pairs} pairs of sentences. A study needs at least "
            f"{FEWEST_PAIRS}, and tens of thousands to learn anything."
        )
    size = size_for(pairs, gpu=bool(shutil.which("nvidia-smi")))
    quoted = {
        "name": "-".join(languages),
        "corpus": "-".join(languages),
        "languages": languages,
        "files": files,
    }
    text = _TEMPLATE.format(
        **{key: json.dumps(value, ensure_ascii=False) for key, value in quoted.items()},
        encoding=f"\n        encoding: {json.dumps(encoding)}" if encoding else "",
        dev=min(500, pairs // 20),
        test=min(3000 if pairs >= 100_000 else 1000, pairs // 10),
        output=output,
        pairs=pairs,
        size=size,
    )
    write_lines(output, [text])
    return (
        f"Wrote {output} for {pairs:,} {'-'.join(languages)} pairs, at size {size}. "
        f"Now run: wordorder run --configfile {output}"
    )
