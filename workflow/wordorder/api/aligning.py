"""`load_aligner` and `align_lines`: word links outside a study."""

import logging
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict, Unpack

from wordorder.align.aligner import Aligner
from wordorder.align.corpus import Bitext, warn_if_few_links
from wordorder.align.links import Link, parse_links
from wordorder.align.reading import check_languages, tokenised
from wordorder.components import untrusted
from wordorder.config.check import aligner_errors, aligner_warnings
from wordorder.config.sections import MAX_CPU_PAIRS, Alignment, statistical_aligner
from wordorder.config.types import validated
from wordorder.errors import UserError
from wordorder.text.normalise import as_lines
from wordorder.util.files import PathLike, writing, zip_aligned
from wordorder.util.parallel import Track, untracked

logger = logging.getLogger(__name__)

_MIN_PAIRS_TO_LEARN = 10_000


class Options(TypedDict, total=False):
    """The settings of an aligner, which every function that links words takes."""

    checkpoint: PathLike | None
    """For `pretrained`: a name on the Hugging Face hub, or a folder."""
    layer: int | None
    """For `pretrained`: link by this layer's states alone, with no head."""
    threshold: float | None
    """For `pretrained`: higher gives fewer and surer links."""
    precision: str | None
    """For `pretrained`: `fp32`, `bf16` or `int8`; by default the fastest."""
    device: str | None
    """For `pretrained`: `cpu`, `cuda` or one such as `cuda:1`."""
    trust_code: bool
    """Run a `model` that is a folder of Python files."""


class LinkedPair(NamedTuple):
    source: list[str]
    target: list[str]
    links: list[Link]
    """(source, target) positions, counted from 0."""

    def to_svg(self) -> str:
        """Draw the two sentences, with a line for each link."""
        from wordorder.report.render import drawing

        return str(drawing(*self))

    def _repr_svg_(self) -> str:
        return self.to_svg()


class LoadedAligner(Aligner):
    def align(
        self,
        source: str,
        target: str,
        languages: Sequence[str] | None = None,
        tokenized: bool = False,
    ) -> LinkedPair:
        """Link one pair. With `languages` it is raw text, unless it is `tokenized`."""
        (row,) = _rows([source], [target], languages, tokenized)
        ((found,),) = self.link([row], languages)
        return LinkedPair(row[0].split(), row[1].split(), parse_links(found.links))


Model = PathLike | LoadedAligner | None


def aligner_settings(
    model: PathLike | None, pairs: int, stem: int | None = None, **options: Unpack[Options]
) -> Alignment:
    """Check the user's settings. Without a `model`, choose the best that is quick enough."""
    given = {key: value for key, value in options.items() if value is not None}
    trusted = given.pop("trust_code", False)
    given |= {key: str(given[key]) for key in ("checkpoint", "device") if key in given}
    if model is None:
        wanted = given.keys() - {"device"} or pairs <= MAX_CPU_PAIRS
        is_quick = not stem and (wanted or _has_gpu(options.get("device")))
        model = "pretrained" if is_quick else statistical_aligner()
        logger.warning(f"Linking {pairs:,} lines with {model}. --model chooses another aligner.")
    settings = validated(Alignment, given | {"model": str(model), "stem": stem})
    if (code := settings.component).path.is_dir() and not (code.is_built_in or trusted):
        raise untrusted(code.path, ", ".join(map(str, code.path.glob("*.py"))))
    if errors := list(aligner_errors(settings)):
        raise UserError(" ".join(errors))
    for warning in aligner_warnings(settings):
        logger.warning(warning)
    if settings.component.is_built_in and settings.learns and pairs < _MIN_PAIRS_TO_LEARN:
        logger.warning(
            f"{model} learns from this text alone, and {pairs:,} pairs are too little text: its "
            "links will keep near the diagonal. Use --model pretrained, with no --stem."
        )
    return settings


def _has_gpu(device: str | None) -> bool:
    from wordorder.nn.device import use_device

    return use_device(device).type == "cuda"


def open_aligner(
    model: Model, pairs: int, stem: int | None = None, **options: Unpack[Options]
) -> LoadedAligner:
    if isinstance(model, LoadedAligner):
        if stem or any(options.values()):
            raise UserError("A loaded aligner has its settings. Give them to `load_aligner`.")
        return model
    return LoadedAligner(aligner_settings(model, pairs, stem, **options))


def load_aligner(model: PathLike = "pretrained", **options: Unpack[Options]) -> LoadedAligner:
    """Load the default aligner, or a folder that `train_aligner` wrote, to use many times."""
    return open_aligner(model, 1, **options)


def load_folder(folder: PathLike, device: object, description: object) -> LoadedAligner:
    return load_aligner(Path(folder).absolute(), device=str(device) if device else None)


def _rows(
    sources: Iterable[str], targets: Iterable[str], languages: Sequence[str] | None, tokenized: bool
) -> Iterator[Sequence[str]]:
    names, codes = ["sources", "targets"], check_languages(languages)
    sides = zip(map(as_lines, [sources, targets], names), names, codes, strict=True)
    return zip_aligned([tokenised(*side, tokenized) for side in sides], names)


def align_rows(
    rows: Iterable[Sequence[str]],
    names: Sequence[str],
    languages: Sequence[str] | None,
    *,
    model: Model = None,
    stem: int | None = None,
    track: Track = untracked,
    **options: Unpack[Options],
) -> Iterator[str]:
    """Yield a line of links for each row. All rows are read and checked before a model loads."""
    with tempfile.TemporaryDirectory(prefix="wordorder-align-") as scratch:
        source, target, count = Path(scratch, "source"), Path(scratch, "target"), 0
        with writing(source) as sources, writing(target) as targets:
            for ours, theirs in rows:
                sources.write(f"{ours}\n")
                targets.write(f"{theirs}\n")
                count += 1
        text = Bitext([source], [target])
        found = open_aligner(model, count, stem, **options).link(text, languages)
        lines = track((pair.links for (pair,) in found), "Linking words", count)
        yield from warn_if_few_links(zip(text, lines, strict=True), names)


def align_lines(
    sources: Iterable[str],
    targets: Iterable[str],
    model: Model = None,
    stem: int | None = None,
    *,
    languages: Sequence[str] | None = None,
    tokenized: bool = False,
    **options: Unpack[Options],
) -> list[list[Link]]:
    """Return each pair's links, as (source, target) positions counted from 0.

    Args:
        sources: Tokenised sentences, which are cut at U+0020 alone.
        targets: Their translations.
        model: `pretrained`, `eflomal`, `fast_align`, a folder that `train_aligner` wrote, a
            loaded aligner, or the path of your own. By default `pretrained` up to 20,000 pairs
            or on a GPU, and otherwise `eflomal`.
        stem: For a statistical aligner: align on this many first characters, in lower case.
        languages: The two sides' codes. The sentences are then raw, unless they are `tokenized`,
            and the links count the tokens that `tokenize` gives.
        options: `checkpoint`, `layer`, `threshold`, `precision`, `device` and `trust_code`.

    Raises:
        UserError: If the texts differ in length, or a setting does not suit the aligner.
    """
    rows, names = _rows(sources, targets, languages, tokenized), ["sources", "targets"]
    lines = align_rows(rows, names, languages, model=model, stem=stem, **options)
    return list(map(parse_links, lines))
