"""How a training goes: the size of its batches, and its learning rate at each step."""

from dataclasses import dataclass

from wordorder.config.models import Optimisation


def rows_in(tokens: int, size: int) -> int:
    return max(1, tokens // max(1, size))


@dataclass(frozen=True, kw_only=True)
class Training(Optimisation):
    seed: int

    def rows(self, size: int) -> int:
        """Return how many examples of this size make a batch."""
        return self.batch_size if self.batch_unit == "sentences" else rows_in(self.batch_size, size)

    def rate(self, step: int) -> float:
        """Return the learning rate of a step, counted from 1."""
        warmup = max(1.0, self.warmup if self.warmup >= 1 else self.warmup * self.steps)
        if step <= warmup:
            factor = step / warmup
        elif self.schedule == "linear":
            factor = (self.steps + 1 - step) / (self.steps + 1 - warmup)
        else:
            factor = (warmup / step) ** 0.5 if self.schedule == "inverse-sqrt" else 1.0
        return self.learning_rate * factor
