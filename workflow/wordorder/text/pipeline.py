"""A language's text pipeline, saved beside a model so that new text is treated like its corpus."""

import functools
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from wordorder.errors import UserError
from wordorder.text.bpe import Bpe
from wordorder.text.normalise import normalise
from wordorder.text.tokenise import Tokeniser, make_tokeniser
from wordorder.text.truecase import Truecaser
from wordorder.util.files import PathLike, read_json, replacing, write_json

_SETTINGS = "pipeline.json"
_TRUECASER = "truecase.model"
_CODES = "bpe.codes"
_KYTEA_MODEL = "kytea.model"


@dataclass
class Pipeline:
    """Takes a raw line to words; `bpe` takes those on to pieces."""

    language: str
    tokenizer: str
    truecaser: Truecaser
    bpe: Bpe
    kytea_model: str | None = None

    @classmethod
    def load(cls, folder: PathLike) -> Self:
        root = Path(folder).absolute()
        for name in (_SETTINGS, _TRUECASER, _CODES):
            if not (root / name).is_file():
                raise UserError(
                    f"{folder} is not a whole text pipeline: it has no {name}. "
                    "Copy the model's folder again, with everything in it."
                )
        settings = read_json(root / _SETTINGS)
        return cls(
            settings["language"],
            settings["tokenizer"],
            Truecaser.load(root / _TRUECASER),
            Bpe.load(root / _CODES),
            str(root / _KYTEA_MODEL) if settings["tokenizer"] == "kytea" else None,
        )

    @functools.cached_property
    def _tokenise(self) -> Tokeniser:
        # Tokenisers are slow to load, and text that is tokenised already needs none.
        return make_tokeniser(self.language, self.tokenizer, self.kytea_model)

    def words(self, raw_line: str) -> list[str]:
        """Normalise, tokenise and truecase a line."""
        return self.truecaser(self._tokenise(normalise(raw_line)))


def save_pipeline(
    folder: PathLike, settings: Mapping[str, Any], truecaser: PathLike, codes: PathLike
) -> None:
    """Write a folder that can be moved. `settings` holds `make_tokeniser`'s arguments."""
    with replacing(folder) as root:
        write_json(root / _SETTINGS, {key: settings[key] for key in ("language", "tokenizer")})
        shutil.copyfile(truecaser, root / _TRUECASER)
        shutil.copyfile(codes, root / _CODES)
        if settings["tokenizer"] == "kytea":
            shutil.copyfile(settings["kytea_model"], root / _KYTEA_MODEL)
