"""A translation system of any kind, ready to use on raw text."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from wordorder.nn.card import Model, as_lines
from wordorder.nn.predictions import write_predictions
from wordorder.text.normalise import normalise
from wordorder.text.pipeline import Pipeline
from wordorder.util.files import PathLike

Sentences = list[list[str]]


@dataclass(frozen=True)
class Translator(Model):
    source: Pipeline
    target: Pipeline
    translate_words: Callable[[Sentences], Sentences]

    def translate(
        self, lines: Iterable[str], *, tokenized: bool = False, detokenize: bool = True
    ) -> list[str]:
        """Translate each line. A blank line stays blank.

        Args:
            tokenized: The lines are tokenised already, and are only truecased.
            detokenize: If false, give the tokenised, truecased output that a study scores.
        """
        if tokenized:
            sentences = [self.source.truecaser(normalise(line).split()) for line in as_lines(lines)]
        else:
            sentences = [self.source.words(line) for line in as_lines(lines)]
        self.check_language(sentences)
        join = self.target.sentence if detokenize else " ".join
        return [join(words) for words in self.translate_words(sentences)]

    def predict(self, texts: Mapping[str, PathLike], folder: PathLike) -> None:
        """Translate a study's sets."""
        write_predictions(self.translate_words, self.target, texts, folder)
