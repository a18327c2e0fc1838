"""A translation system of any kind, ready to use on raw text."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from wordorder.nn.card import TrainedModel, as_lines
from wordorder.text.normalise import normalise
from wordorder.text.pipeline import Pipeline

Sentences = list[list[str]]


@dataclass(frozen=True)
class Translator(TrainedModel):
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
