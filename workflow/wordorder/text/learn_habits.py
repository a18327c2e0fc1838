"""Learn a text's habits from its raw lines and their tokens."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace

import regex

from wordorder.config.sections import Language
from wordorder.text.detokenise import gaps, starts
from wordorder.text.habits import Choice, Habits, choose
from wordorder.text.languages import resolved
from wordorder.text.repairs import visible
from wordorder.text.tokenise import unescape
from wordorder.util.files import PathLike, read_lines, read_together, write_json

MOST_LINES = 5000
_LEAST_GAIN = 2
"""A habit must mend so many more places than it spoils."""
_APOSTROPHE = regex.compile(r"(?<=[\p{L}\p{M}])['’](?=\p{L})")

Case = tuple[tuple[str, ...], Choice, Choice]
"""A place's contexts, what the rules choose there, and what the text has."""


def _corrections(cases: Counter[Case[Choice]], habits: dict[str, Choice]) -> dict[str, Choice]:
    """Add the habits that mend errors, the general before the specific (after Brill, 1995)."""
    depth = max((len(contexts) for contexts, _, _ in cases), default=0)
    for level in range(-depth, 0):
        found: defaultdict[str, Counter[Choice]] = defaultdict(Counter)
        right: Counter[str] = Counter()
        for (contexts, by_rule, real), count in cases.items():
            if len(contexts) >= -level:
                found[contexts[level]][real] += count
                right[contexts[level]] += count * (choose(habits, contexts, by_rule) == real)
        for context, choices in found.items():
            ((choice, count),) = choices.most_common(1)
            if count - right[context] >= _LEAST_GAIN:
                habits[context] = choice
    return habits


def _real_gaps(line: str, tokens: Sequence[str]) -> Iterator[str]:
    """Tokens keep the number of their characters, if not each one's form."""
    at = 0
    for token in tokens[:-1]:
        at += 1 if token == "@-@" else len(token)
        spaced = line.startswith(" ", at)
        at += spaced
        yield " " * spaced


def learn_habits(sample: Iterable[tuple[str, list[str]]], language: Language) -> Habits:
    """Take normalised lines, each with its tokens as they are before truecasing."""
    language = resolved(language)
    lines = [(visible(unescape(line)), tokens) for line, tokens in sample]
    text = "\n".join(line for line, _ in lines)
    forms = Counter(_APOSTROPHE.findall(text))
    inner = forms.total() > (text.count("'") + text.count("’")) / 2
    # Without repairs, the tokens have kept each apostrophe's form.
    habits = Habits("’" if language.repair and forms["’"] > forms["'"] else "'", inner)
    lower = {token for _, tokens in lines for token in tokens if token.islower()}
    spaces, capitals = Counter[Case[str]](), Counter[Case[bool]]()
    for line, tokens in lines:
        if len(line.replace(" ", "")) == len("".join(tokens).replace("@-@", "-")):
            found = zip(gaps(tokens, language, habits), _real_gaps(line, tokens), strict=True)
            spaces.update((tuple(gap.contexts), gap.text, real) for gap, real in found)
        for place, begins, contexts in starts(tokens, language, habits):
            # A name or a German noun has its capital anywhere, and so says nothing.
            if (word := tokens[place]).lower() in lower:
                capitals[tuple(contexts), begins, not word.islower()] += 1
    learnt = _corrections(capitals, {":": False})
    return replace(habits, capitals=learnt, gaps=_corrections(spaces, {}))


def write_habits(
    read: Sequence[PathLike],
    rows: Sequence[PathLike],
    column: int,
    language: Language,
    habits: PathLike,
) -> None:
    """Sample a corpus's raw and tokenised rows, leaving out the held-out splits, `rows[1:]`."""
    held_out = {row for split in rows[1:] for row in read_lines(split)}
    step = 1 + sum(1 for _ in read_lines(read[0])) // MOST_LINES
    sample = (
        (raw.split("\t")[column], row.split("\t")[column].split())
        for raw, row in itertools.islice(read_together(*read), 0, None, step)
        if row not in held_out
    )
    write_json(habits, asdict(learn_habits(sample, language)))
