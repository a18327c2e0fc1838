"""Score all that a study wrote in one language, and the outside systems beside it."""

import dataclasses
import functools
import logging
from collections.abc import Iterator, Sequence

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.metrics.aggregates import Statistics
from wordorder.metrics.counting import Forms, Lines, sentence_statistics, signatures
from wordorder.metrics.labels import Evaluation, Hypotheses
from wordorder.metrics.statistics_folder import Run, digest, save_runs
from wordorder.metrics.texts import Named, mismatch
from wordorder.sources.archives import read_text
from wordorder.sources.suspicions import suspicions
from wordorder.text.detokenise import Detokeniser, make_detokeniser
from wordorder.text.repairs import Tokeniser
from wordorder.text.tokenise import make_tokeniser
from wordorder.text.truecase import Truecaser
from wordorder.util.files import PathLike, read_lines

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 1000


class _Converter:
    """Derives one form of a text from the other. Its tools are slow to load, and often unused."""

    def __init__(self, language: Language, truecaser: PathLike) -> None:
        self.language, self._path = language, truecaser

    @functools.cached_property
    def _truecase(self) -> Truecaser:
        return Truecaser.load(self._path, self.language)

    @functools.cached_property
    def _tokenise(self) -> Tokeniser:
        return make_tokeniser(self.language)

    @functools.cached_property
    def _detokenise(self) -> Detokeniser:
        return make_detokeniser(self.language)

    def from_raw(self, lines: Lines) -> Forms:
        return Forms([" ".join(self._truecase(self._tokenise(line))) for line in lines], lines)

    def from_own_tokens(self, lines: Lines) -> Forms:
        return Forms(lines, [self._detokenise(line.split()) for line in lines])

    def from_outside_tokens(self, lines: Lines) -> Forms:
        split = make_tokeniser(dataclasses.replace(self.language, tokenizer="none"))
        sentences = [split(line) for line in lines]
        truecased = [" ".join(self._truecase(tokens)) for tokens in sentences]
        return Forms(truecased, [self._detokenise(tokens) for tokens in sentences])


def score_outputs(
    evaluations: Sequence[Evaluation],
    language: Language,
    truecaser: PathLike,
    folder: PathLike,
    workers: int,
) -> None:
    """Write the folder of every output's sentence statistics, in the order given."""
    converter = _Converter(language, truecaser)
    scored = (_score(each, converter, workers) for each in evaluations if each.outputs)
    save_runs(folder, (run for runs in scored for run in runs))


def _score(
    evaluation: Evaluation, converter: _Converter, workers: int
) -> Iterator[tuple[Run, Statistics]]:
    code = converter.language.code
    first = Forms(*(list(read_lines(p)) for p in (evaluation.reference, evaluation.raw_reference)))
    raw = Named(f"the raw reference of {evaluation.testset}", first.raw)
    tokenised = Named(f"the tokenised reference of {evaluation.testset}", first.tokenised)
    if not first.tokenised:
        raise UserError(f"The test set {evaluation.testset} is empty. Check its files.")
    _check_count(evaluation.raw_reference, first.raw, tokenised)

    def read(output: Hypotheses) -> Forms:
        if output.outside and output.raw:
            cure = "If the file is tokenised, set `tokenized: true`."
            return converter.from_raw(_read_outside(output.raw, output.encoding, raw, code, cure))
        assert output.tokenised
        if output.outside:
            cure = "If the file is raw, take `tokenized: true` out."
            lines = _read_outside(output.tokenised, output.encoding, tokenised, code, cure)
            return converter.from_outside_tokens(lines)
        lines = _read_own(output.tokenised, tokenised)
        if output.raw:
            return Forms(lines, _read_own(output.raw, raw))
        return converter.from_own_tokens(lines)

    references = [first]
    for path in evaluation.more_references:
        lines = _read_outside(path, None, raw, code, "Give every reference as raw text.")
        references.append(converter.from_raw(lines))
    outputs = [read(output) for output in evaluation.outputs]
    results = sentence_statistics(outputs, references, code, workers)

    settings = signatures(len(references), code)
    digests = dict.fromkeys(settings, digest(forms.tokenised for forms in references))
    digests["sacrebleu"] = digest(forms.raw for forms in references)
    for output, statistics in zip(evaluation.outputs, results, strict=True):
        yield Run(output.label, output.outside, settings, digests), statistics


def _read_own(path: str, reference: Named) -> list[str]:
    lines = list(read_lines(path))
    _check_count(path, lines, reference)
    return lines


def _read_outside(
    path: str, encoding: str | None, reference: Named, code: str, cure: str
) -> list[str]:
    """Read a user's file, which should be in the same form and script as the reference."""
    lines = list(read_text(path, encoding))
    while len(lines) > len(reference.lines) and not lines[-1]:
        lines.pop()
    _check_count(path, lines, reference)
    if warning := mismatch(Named(path, lines), reference):
        logger.warning(f"{warning} {cure}")
    for suspicion in suspicions([[line] for line in lines[:_SAMPLE_LINES]], [code]):
        logger.warning(f"{path}: {suspicion}")
    return lines


def _check_count(path: str, lines: Lines, reference: Named) -> None:
    if len(lines) != len(reference.lines):
        raise UserError(
            f"{path} has {len(lines):,} lines but {reference.name} has {len(reference.lines):,}. "
            "Give one line for each sentence of the test set, in its order."
        )
