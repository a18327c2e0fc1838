"""A phrase-based system's model folder, which holds any network that reorders for it."""

from dataclasses import asdict, dataclass

from wordorder.config.sections import Search
from wordorder.nn.card import PROFILE, Card
from wordorder.nn.folder import PHRASE_BASED, TARGET_TEXT, TEXT, writing_folder
from wordorder.util.files import PathLike

TABLE, LANGUAGE_MODEL, WEIGHTS = "phrase-table", "language-model", "weights.txt"
NETWORKS = PREORDERER, GUIDE, REORDERER = "preorderer", "guide", "reorderer"


@dataclass(frozen=True)
class Parts:
    table: PathLike
    language_model: PathLike
    weights: PathLike
    history: PathLike
    source: PathLike
    """A text pipeline, as is `target`."""
    target: PathLike
    profile: PathLike
    preorderer: PathLike | None
    guide: PathLike | None
    reorderer: PathLike | None


def save_system(
    folder: PathLike,
    parts: Parts,
    card: Card,
    search: Search,
    *,
    constrained: bool,
    order_cost: str | None,
) -> None:
    contents = {
        TABLE: parts.table,
        LANGUAGE_MODEL: parts.language_model,
        WEIGHTS: parts.weights,
        "tuning.tsv": parts.history,
        TEXT: parts.source,
        TARGET_TEXT: parts.target,
        PROFILE: parts.profile,
        PREORDERER: parts.preorderer,
        GUIDE: parts.guide,
        REORDERER: parts.reorderer,
    }
    settings = {"search": asdict(search), "constrained": constrained, "order_cost": order_cost}
    description = {"kind": PHRASE_BASED, **asdict(card), **settings}
    with writing_folder(folder, description, {name: p for name, p in contents.items() if p}):
        pass
