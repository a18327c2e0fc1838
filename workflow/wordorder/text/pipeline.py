"""A language's text pipeline, saved beside a model so that new text is treated like its corpus."""

import functools
import itertools
import shutil
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Self

import regex

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.bpe import Bpe
from wordorder.text.detokenise import Choice, Conventions, choose, gaps, make_detokeniser, starts
from wordorder.text.languages import resolved, warn_if_unknown
from wordorder.text.normalise import as_lines, normalise
from wordorder.text.repairs import Tokeniser, visible
from wordorder.text.tokenise import make_tokeniser, unescape
from wordorder.text.truecase import Truecaser
from wordorder.util.files import (
    PathLike,
    read_json,
    read_lines,
    read_together,
    replacing,
    write_json,
)

MAX_LINES = 5000
_MIN_GAIN = 2
"""A convention is learnt if it corrects at least this many more places than it breaks."""
_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])['’](?=\p{L})")

Case = tuple[tuple[str, ...], Choice, Choice]
"""A place's contexts, what the rules choose there, and what the text has."""
_SETTINGS = "pipeline.json"
_TRUECASER = "truecase.model"
_CONVENTIONS = "habits.json"  # Stored folders have this name, also as a key of pipeline.json.
_CODES = "bpe.codes"
_KYTEA_MODEL = "kytea.model"


def _corrections(cases: Counter[Case[Choice]], conventions: dict[str, Choice]) -> dict[str, Choice]:
    """Add the conventions that fix errors, the general before the specific (after Brill, 1995)."""
    depth = max((len(contexts) for contexts, _, _ in cases), default=0)
    for level in range(-depth, 0):
        found: defaultdict[str, Counter[Choice]] = defaultdict(Counter)
        right: Counter[str] = Counter()
        for (contexts, by_rule, real), count in cases.items():
            if len(contexts) >= -level:
                found[contexts[level]][real] += count
                right[contexts[level]] += count * (choose(conventions, contexts, by_rule) == real)
        for context, choices in found.items():
            ((choice, count),) = choices.most_common(1)
            if count - right[context] >= _MIN_GAIN:
                conventions[context] = choice
    return conventions


def _real_gaps(line: str, tokens: Sequence[str]) -> Iterator[str]:
    """Tokens keep the number of their characters, if not each one's form."""
    at = 0
    for token in tokens[:-1]:
        at += 1 if token == "@-@" else len(token)
        spaced = line.startswith(" ", at)
        at += spaced
        yield " " * spaced


def learn_conventions(sample: Iterable[tuple[str, list[str]]], language: Language) -> Conventions:
    """Take normalised lines, each with its tokens as they are before truecasing."""
    language = resolved(language)
    lines = [(visible(unescape(line)), tokens) for line, tokens in sample]
    text = "\n".join(line for line, _ in lines)
    forms = Counter(_APOSTROPHE.findall(text))
    inner = forms.total() > (text.count("'") + text.count("’")) / 2
    # Without repairs, the tokens have kept each apostrophe's form.
    conventions = Conventions("’" if language.repair and forms["’"] > forms["'"] else "'", inner)
    lower = {token for _, tokens in lines for token in tokens if token.islower()}
    spaces, capitals = Counter[Case[str]](), Counter[Case[bool]]()
    for line, tokens in lines:
        if len(line.replace(" ", "")) == len("".join(tokens).replace("@-@", "-")):
            found = zip(gaps(tokens, language, conventions), _real_gaps(line, tokens), strict=True)
            spaces.update((tuple(gap.contexts), gap.text, real) for gap, real in found)
        for place, begins, contexts in starts(tokens, language, conventions):
            # A name or a German noun has its capital anywhere, and so says nothing.
            if (word := tokens[place]).lower() in lower:
                capitals[tuple(contexts), begins, not word.islower()] += 1
    learnt = _corrections(capitals, {":": False})
    return replace(conventions, capitals=learnt, gaps=_corrections(spaces, {}))


def write_conventions(
    read: Sequence[PathLike],
    rows: Sequence[PathLike],
    column: int,
    language: Language,
    conventions: PathLike,
) -> None:
    """Sample a corpus's raw and tokenised rows, leaving out the held-out splits, `rows[1:]`."""
    held_out = {row for split in rows[1:] for row in read_lines(split)}
    step = 1 + sum(1 for _ in read_lines(read[0])) // MAX_LINES
    sample = (
        (raw.split("\t")[column], row.split("\t")[column].split())
        for raw, row in itertools.islice(read_together(*read), 0, None, step)
        if row not in held_out
    )
    write_json(conventions, asdict(learn_conventions(sample, language)))


@dataclass
class Pipeline:
    """Takes a raw line to words and back; `bpe` takes words on to pieces."""

    language: Language
    truecaser: Truecaser
    bpe: Bpe
    """It has no merges if the pipeline was saved without codes."""
    conventions: Conventions | None = None

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        def part(name: str) -> Path:
            if not (path := Path(folder, name).absolute()).is_file():
                raise UserError(
                    f"{folder} is not a whole text pipeline: it has no {name}. "
                    "Copy the model's folder again, with everything in it."
                )
            return path

        # Folders of version 0.1 name only the language and the tokeniser.
        settings = read_json(part(_SETTINGS))
        model = part(_TRUECASER)
        language = Language(
            code=settings["language"],
            tokenizer=settings["tokenizer"],
            truecase=settings.get("truecase", model.stat().st_size > 0),
            repair=settings.get("repair", False),
            revision=settings.get("revision", 1),
            kytea_model=str(part(_KYTEA_MODEL)) if settings["tokenizer"] == "kytea" else None,
        )
        bpe = Bpe.load(part(_CODES)) if settings.get("bpe", True) else Bpe([])
        stored = settings.get("habits")
        conventions = Conventions(**read_json(part(_CONVENTIONS))) if stored else None
        return cls(language, Truecaser.load(model, language), bpe, conventions)

    @functools.cached_property
    def _tokenise(self) -> Tokeniser:
        # Tokenisers are slow to load, and text that is tokenised already needs none.
        return make_tokeniser(self.language)

    def words(self, raw_line: str) -> list[str]:
        """Normalise, tokenise and truecase a line."""
        return self.truecaser(self._tokenise(normalise(raw_line)))

    def sentence(self, words: Sequence[str]) -> str:
        """Detruecase and detokenise words."""
        return make_detokeniser(self.language, self.conventions)(words)


def save_pipeline(
    folder: PathLike,
    language: Language,
    truecaser: PathLike,
    codes: PathLike | None,
    conventions: PathLike | None = None,
) -> None:
    """Write a folder that can be moved. A model of whole words has no `codes`."""
    language = resolved(language)
    settings = {
        "language": language.code,
        "tokenizer": language.tokenizer,
        "truecase": language.truecase,
        "repair": language.repair,
        "revision": language.revision,
        "bpe": codes is not None,
        "habits": conventions is not None,
    }
    with replacing(folder) as root:
        write_json(root / _SETTINGS, settings)
        for name, path in {_TRUECASER: truecaser, _CODES: codes, _CONVENTIONS: conventions}.items():
            if path is not None:
                shutil.copyfile(path, root / name)
        if language.tokenizer == "kytea" and language.kytea_model:
            shutil.copyfile(language.kytea_model, root / _KYTEA_MODEL)


def tokeniser(code: str) -> Callable[[str], str]:
    """Return a function from a raw line to a study's tokens, before truecasing."""
    warn_if_unknown(code)
    split = make_tokeniser(Language(code=code))
    return lambda line: " ".join(split(normalise(line)))


def detokeniser(code: str, like: Iterable[str] | None) -> Callable[[str], str]:
    language, split, conventions = Language(code=code), tokeniser(code), None
    if like is not None:
        lines = list(filter(None, map(normalise, as_lines(like, "like"))))
        if not lines:
            raise UserError("The text whose conventions to follow is empty. Give some sentences.")
        sample = lines[:: 1 + len(lines) // MAX_LINES]
        conventions = learn_conventions(((line, split(line).split()) for line in sample), language)
    join = make_detokeniser(language, conventions)
    return lambda line: join(normalise(line).split())


def tokenize(lines: Iterable[str], language: str) -> list[str]:
    """Return each raw line as a study's tokens, with spaces between them. Case stays as it is.

    >>> tokenize(["She didn’t write to Ann@example.org."], "en")
    ["She didn 't write to Ann@example.org ."]
    """
    return list(map(tokeniser(language), as_lines(lines)))


def detokenize(lines: Iterable[str], language: str, like: Iterable[str] | None = None) -> list[str]:
    """Return each line of tokens as a sentence. `like` is raw text whose conventions to follow."""
    return list(map(detokeniser(language, like), as_lines(lines)))
