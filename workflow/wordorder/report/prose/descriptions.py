"""Put a study's languages, test sets and systems into words."""

from collections.abc import Iterator

from babel import Locale

from wordorder.config.sections import Source
from wordorder.report.prose.terms import listing, meaning
from wordorder.report.results import Results
from wordorder.text.codes import base


def language(code: str) -> str:
    """Give a language's English name, and its code too where that says more."""
    name = Locale("en").languages.get(base(code))
    return code if name is None else name if code.isalpha() else f"{name} ({code})"


def _places(source: Source) -> list[str]:
    if "generate" in source:
        return ["generated text"]
    single = source.get("file") or source.get("url") or source.get("mtdata")
    return [single] if single else source["files"]


def _origin(results: Results, testset: str) -> str:
    name, _, part = testset.partition("/")
    corpus, probing = results.study.corpora[name], results.study.probing
    if sources := {"external-test": corpus.test, **corpus.tests}.get(part):
        return f"from {listing(place for source in sources for place in _places(source))}"
    if probing and part.startswith("extra-"):
        return f"from {probing.extra_tests[part.removeprefix('extra-')].x}"
    return "held out from the corpus before training"


def described_sets(results: Results, name: str) -> Iterator[tuple[str, str]]:
    """Say how large each test set of a table is, and where it comes from."""
    unit = "moves, in sentences" if name == "wrd" else "sentences"
    for testset, rows in results.tested(f"{name}-scores").each("testset").items():
        yield testset, f"{rows.size:,} {unit} {_origin(results, testset)}"


def described_systems(results: Results, *names: str) -> dict[str, str]:
    """Say what each system of these tables is."""
    described = {}
    for name in names:
        for (study, system), rows in results[f"{name}-scores"].by("study", "system").items():
            if results.is_outside(rows):
                described[system] = "an outside system: it was run elsewhere, and only scored here"
            elif text := meaning(study, system):
                described[system] = text
    return described
