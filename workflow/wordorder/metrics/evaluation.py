"""Score all that a study wrote in one language, and the outside systems beside it."""

import dataclasses
import logging
from collections.abc import Iterator, Sequence

from wordorder.errors import UserError
from wordorder.metrics.counting import Forms, Lines, own_signature, sentence_statistics, signatures
from wordorder.metrics.labels import Evaluation, Hypotheses
from wordorder.metrics.runs import Run, digest, save_runs
from wordorder.metrics.scoring import Named, check_count, mismatch, same_words
from wordorder.metrics.summary import Statistics
from wordorder.sources.read import read_sentences
from wordorder.sources.sanity import sanity_warnings
from wordorder.text.normalise import normalise
from wordorder.text.pipeline import Pipeline
from wordorder.text.tokenise import make_tokeniser
from wordorder.util.files import PathLike, read_lines

logger = logging.getLogger(__name__)

_SAMPLE_LINES = 1000


def _from_raw(lines: Lines, pipeline: Pipeline) -> Forms:
    return Forms([" ".join(pipeline.words(line)) for line in lines], lines)


def _from_tokens(lines: Lines, pipeline: Pipeline) -> Forms:
    split = make_tokeniser(dataclasses.replace(pipeline.language, tokenizer="none"))
    sentences = [split(line) for line in lines]
    truecased = [" ".join(pipeline.truecaser(tokens)) for tokens in sentences]
    return Forms(truecased, list(map(pipeline.sentence, sentences)))


def score_outputs(
    evaluations: Sequence[Evaluation], pipeline: PathLike, folder: PathLike, workers: int
) -> None:
    """Write the folder of every output's sentence statistics, in the order given."""
    loaded = Pipeline.load(pipeline)
    scored = (_score(each, loaded, workers) for each in evaluations if each.outputs)
    save_runs(folder, (run for runs in scored for run in runs))


def _score(
    evaluation: Evaluation, pipeline: Pipeline, workers: int
) -> Iterator[tuple[Run, Statistics]]:
    code = pipeline.language.code
    first = Forms(*(list(read_lines(p)) for p in (evaluation.reference, evaluation.raw_reference)))
    raw = Named(f"the raw reference of {evaluation.testset}", first.raw)
    tokenised = Named(f"the tokenised reference of {evaluation.testset}", first.tokenised)
    if not first.tokenised:
        raise UserError(f"The test set {evaluation.testset} is empty. Check its files.")

    def read(output: Hypotheses) -> Forms:
        if output.outside and output.raw:
            hint = "If the file is tokenised, set `tokenized: true`."
            return _from_raw(_read_outside(output.raw, output.encoding, raw, code, hint), pipeline)
        assert output.tokenised
        if output.outside:
            hint = "If the file is raw, take `tokenized: true` out."
            lines = _read_outside(output.tokenised, output.encoding, tokenised, code, hint)
            return _from_tokens(lines, pipeline)
        lines = list(read_lines(output.tokenised))
        check_count(Named(output.tokenised, lines), tokenised)
        if output.raw:
            return Forms(lines, list(read_lines(output.raw)))
        return Forms(lines, [pipeline.sentence(line.split()) for line in lines])

    references = [first]
    for path in evaluation.more_references:
        lines = _read_outside(path, None, raw, code, "Give every reference as raw text.")
        references.append(_from_raw(lines, pipeline))
    outputs = [read(output) for output in evaluation.outputs]
    results = sentence_statistics(outputs, references, code, workers)

    language = pipeline.language
    treatment = f"tokenised-{language.tokenizer}{'-truecased' if language.truecase else ''}"
    settings = signatures(len(references), code, treatment, ["sacrebleu"])
    digests = dict.fromkeys(settings, digest(forms.tokenised for forms in references))
    digests["sacrebleu"] = digest(forms.raw for forms in references)
    # If normalising changes a user's file, our score differs from sacrebleu's on that file.
    in_references = any(_changed_by_normalising(p, None, code) for p in evaluation.more_references)
    for output, statistics in zip(evaluation.outputs, results, strict=True):
        file = output.raw if output.outside else None
        changed = in_references or (file and _changed_by_normalising(file, output.encoding, code))
        own = {"sacrebleu": own_signature(settings["sacrebleu"], "nfc")} if changed else {}
        yield Run(output.label, output.outside, settings | own, digests), statistics


def _changed_by_normalising(path: str, encoding: str | None, code: str) -> bool:
    lines = list(read_sentences(path, encoding, code, role="output"))
    return not same_words(lines, list(map(normalise, lines)))


def _read_outside(
    path: str, encoding: str | None, reference: Named, code: str, hint: str
) -> list[str]:
    """Read a user's file, which should be in the same form and script as the reference."""
    lines = list(map(normalise, read_sentences(path, encoding, code, role="output")))
    while len(lines) > len(reference.lines) and not lines[-1]:
        lines.pop()
    check_count(Named(path, lines), reference)
    if warning := mismatch(Named(path, lines), reference):
        logger.warning(f"{warning} {hint}")
    for warning in sanity_warnings([[line] for line in lines[:_SAMPLE_LINES]], [code]):
        logger.warning(f"{path}: {warning}")
    return lines
