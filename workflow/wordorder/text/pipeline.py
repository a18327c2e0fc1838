"""A language's text pipeline, saved beside a model so that new text is treated like its corpus."""

import functools
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.text.bpe import Bpe
from wordorder.text.detokenise import make_detokeniser
from wordorder.text.habits import Habits
from wordorder.text.languages import resolved
from wordorder.text.normalise import normalise
from wordorder.text.repairs import Tokeniser
from wordorder.text.tokenise import make_tokeniser
from wordorder.text.truecase import Truecaser
from wordorder.util.files import PathLike, read_json, replacing, write_json

_SETTINGS = "pipeline.json"
_TRUECASER = "truecase.model"
_HABITS = "habits.json"
_CODES = "bpe.codes"
_KYTEA_MODEL = "kytea.model"


@dataclass
class Pipeline:
    """Takes a raw line to words and back; `bpe` takes words on to pieces."""

    language: Language
    truecaser: Truecaser
    bpe: Bpe
    """It has no merges if the pipeline was saved without codes."""
    habits: Habits | None = None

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
        habits = Habits(**read_json(part(_HABITS))) if settings.get("habits") else None
        return cls(language, Truecaser.load(model, language), bpe, habits)

    @functools.cached_property
    def _tokenise(self) -> Tokeniser:
        # Tokenisers are slow to load, and text that is tokenised already needs none.
        return make_tokeniser(self.language)

    def words(self, raw_line: str) -> list[str]:
        """Normalise, tokenise and truecase a line."""
        return self.truecaser(self._tokenise(normalise(raw_line)))

    def sentence(self, words: Sequence[str]) -> str:
        """Detruecase and detokenise words."""
        return make_detokeniser(self.language, self.habits)(words)


def save_pipeline(
    folder: PathLike,
    language: Language,
    truecaser: PathLike,
    codes: PathLike | None,
    habits: PathLike | None = None,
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
        "habits": habits is not None,
    }
    with replacing(folder) as root:
        write_json(root / _SETTINGS, settings)
        for name, path in {_TRUECASER: truecaser, _CODES: codes, _HABITS: habits}.items():
            if path is not None:
                shutil.copyfile(path, root / name)
        if language.tokenizer == "kytea" and language.kytea_model:
            shutil.copyfile(language.kytea_model, root / _KYTEA_MODEL)
