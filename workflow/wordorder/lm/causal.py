"""A causal checkpoint as the language model of a search that places words.

Unplaced words are ranked by their first piece. A word's other pieces are scored once it is placed.
Each piece is run through the model once. Its keys and values are cached in a table that all
hypotheses share, and a hypothesis is a list of that table's rows.

Shapes: B sentences, K hypotheses of each, W words, P pieces of a word, N rows, T positions.
"""

import functools
import itertools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy, pad
from transformers import DynamicCache

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.lm.next_word import Gains
from wordorder.nn.beam import State
from wordorder.nn.pretrained import open_causal
from wordorder.text.detokenise import make_detokeniser
from wordorder.text.languages import resolved
from wordorder.text.truecase import capitalised, ends_sentence

MAX_PIECES = 4
"""Only this many pieces of a word are read, so that 250 words fit into GPT-2's positions."""
_CACHE_BYTES = 250e6
_NO_PIECE = -1
_FIRST_WORD = 4  # among a word's spellings


def _newest(cache: Any) -> Tensor:
    """Take the last position's keys and values [N, layers, 2, heads, size] from a cache."""
    pairs = [torch.stack([x.keys[:, :, -1], x.values[:, :, -1]], 1) for x in cache.layers]
    return torch.stack(pairs, 1)


class Table:
    """The keys and values of all the pieces that a search has read, the sentence's start first."""

    def __init__(self, start: Tensor) -> None:
        self.rows, self._used = start.clone(), 1

    def add(self, rows: Tensor) -> Tensor:
        start, self._used = self._used, self._used + len(rows)
        if self._used > len(self.rows):
            self.rows.resize_(2 * self._used, *rows.shape[1:])
        self.rows[start : self._used] = rows
        return torch.arange(start, self._used, device=rows.device)

    def cache(self, paths: Tensor) -> DynamicCache:
        cache = DynamicCache()
        for number, layer in enumerate(self.rows.unbind(1)):
            cache.update(*layer[paths].permute(2, 0, 3, 1, 4), number)
        return cache


class CausalModel:
    def __init__(self, name: str, language: Language, device: torch.device) -> None:
        model, self._tokenizer = open_causal(name)
        self._model, self._language = model.to(device), resolved(language)
        self._join = make_detokeniser(language)
        self._tokenised = functools.lru_cache(100_000)(self._tokenise_word)
        end = self._tokenizer.eos_token_id or 0
        self._start, self._ends = self._tokenizer.bos_token_id or end, list({end, *self._ids("\n")})
        self._full_precision = torch.autocast(device.type, enabled=False)
        seeded = torch.Generator().manual_seed(0)
        contexts = torch.randint(min(len(self._tokenizer), 2000), (16, 16), generator=seeded)
        with torch.no_grad(), self._full_precision:
            try:
                self._begin(contexts[:2, :4].to(device))
            except Exception as error:  # Each kind of cache fails in its own way.
                raise UserError(
                    f"'{name}' does not score a text piece by piece as it does in one pass, so "
                    "the search cannot use it. Name a causal Transformer, such as GPT-2."
                ) from error
            # Estimate each piece's unigram probability as its mean over random contexts.
            self._unigrams = model(contexts.to(device)).logits.softmax(-1).mean((0, 1)).log()

    def _begin(self, sample: Tensor) -> None:
        """Read a sentence's start. Check on two rows of pieces that the cache changes no score."""
        start = sample.new_tensor([[self._start]])
        first = self._model(start, use_cache=True)
        self._first_cache = _newest(first.cache)
        self._first_scores = first.logits[:, -1].log_softmax(-1)
        table, paths = Table(self._first_cache), sample.new_zeros(2, 1)
        for ids in sample.T:
            rows, scores = self._read(ids, paths, table)
            paths = torch.cat([paths, rows[:, None]], 1)
            paths[0, 1] = _NO_PIECE  # The first row skips a piece, so that it has a gap.
        for cached, ids in zip(scores, [sample[:1, 1:], sample[1:]], strict=True):
            whole = self._model(torch.cat([start, ids], 1)).logits[0, -1].log_softmax(-1)
            torch.testing.assert_close(cached, whole, atol=0.002, rtol=1e-4)

    def budget(self, beam: int) -> int:
        return max(1, int(_CACHE_BYTES / (beam * self._first_cache.nbytes)))

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False)["input_ids"]

    def _tokenise_word(self, word: str) -> tuple[list[list[int]], list[bool]]:
        """Give a word's pieces with no space before it and with one, in lower case and then with a
        capital, and last as a text's first word.

        Say too whether it joins the word before, joins the next, and ends a sentence.
        """
        framed = self._join(["A", word, "A"])[1:-1]
        text = framed.strip()
        capital = capitalised(text, self._language.code) if self._language.truecase else text
        # A word follows a quotation mark with no space between, and a mark follows a word.
        leads = '"' if text[:1].isalnum() else "a", "a "
        places = [*itertools.product((text, capital), leads), (capital, "")]
        pieces = [[*self._after(lead, form), *[_NO_PIECE] * MAX_PIECES] for form, lead in places]
        ends = len(word) == 1 and word != ":" and ends_sentence(word)
        flags = [not framed.startswith(" "), not framed.endswith(" "), ends]
        return [ids[:MAX_PIECES] for ids in pieces], flags

    def _after(self, lead: str, text: str) -> list[int]:
        """Give the pieces that a text has after `lead`, or else alone if the two run together."""
        before, ids = self._ids(lead.strip()), self._ids(lead + text)
        own = ids[len(before) :] if ids[: len(before)] == before else self._ids(text)
        return own or [self._start]

    def _later_pieces_score(self, pieces: Tensor) -> Tensor:
        """Give the log-probability of words' later pieces [N, P], with nothing before the word."""
        scores, long = pieces.new_zeros(len(pieces), dtype=torch.float), pieces[:, 1] != _NO_PIECE
        distinct, places = pieces[long].unique(dim=0, return_inverse=True)
        found = []
        for ids in distinct.split(64) if len(distinct) else ():
            inputs = pad(ids[:, :-1].clamp(0), (1, 0), value=self._start)
            with self._full_precision:
                logits = self._model(inputs, logits_to_keep=MAX_PIECES - 1).logits.mT
            losses = cross_entropy(logits, ids[:, 1:], ignore_index=_NO_PIECE, reduction="none")
            found.append(-losses.sum(1))
        return scores.masked_scatter(long, torch.cat(found)[places]) if found else scores

    def _read(self, ids: Tensor, paths: Tensor, table: Table) -> tuple[Tensor, Tensor]:
        """Read one more piece [N] after each path of rows [N, T], whose gaps are `_NO_PIECE`.

        Return the pieces' own rows, and the log-probabilities of what follows them.
        """
        mask = paths != _NO_PIECE
        places = mask.sum(1, keepdim=True)
        # The gaps go to the left, where a model with a sliding window expects its padding.
        paths = paths.gather(1, mask.argsort(stable=True))[:, -int(places.max()) :]
        mask = pad(paths != _NO_PIECE, (0, 1), value=True)
        past = table.cache(paths.clamp(0))
        with self._full_precision:  # bf16 would round a logit by up to 0.4.
            output = self._model(ids[:, None], attention_mask=mask, position_ids=places, cache=past)
        return table.add(_newest(output.cache)), output.logits[:, -1].log_softmax(-1)

    def gains(
        self, sentences: Sequence[Sequence[str]], state: State, device: torch.device
    ) -> Gains:
        width, count = max(map(len, sentences)), len(sentences)
        padded = ([*words, *[words[0]] * (width - len(words))] for words in sentences)
        spelt = [list(map(self._tokenised, words)) for words in padded]
        pieces = torch.tensor([[ids for ids, _ in words] for words in spelt], device=device)
        flags = torch.tensor([[own for _, own in words] for words in spelt], device=device)
        lowercase = torch.where(flags[..., :1], pieces[:, :, 0], pieces[:, :, 1])
        rest = self._later_pieces_score(lowercase.flatten(0, 1)).view(count, width)
        unigrams = self._unigrams[lowercase[..., 0]]
        state.sentences |= {"lm pieces": pieces, "flags": flags, "rest": rest, "unigrams": unigrams}
        state.hypotheses["paths"] = pieces.new_zeros(count, 1, 1)
        return functools.partial(self._score, Table(self._first_cache))

    def _score(self, table: Table, previous: Tensor, free: Tensor, state: State) -> Tensor:
        shared, beams = state.sentences, state.hypotheses
        sentence = torch.arange(len(previous), device=previous.device)[:, None].expand_as(previous)
        scores = self._first_scores.expand(previous.numel(), -1).clone()
        correction, word = scores.new_zeros(previous.numel()), previous.clamp(0)
        if "spellings" in beams:
            spelling = beams["spellings"].gather(2, word[..., None])[..., 0]
            ids = shared["lm pieces"][sentence, word, spelling].flatten(0, 1)
            # A finished hypothesis has placed no word.
            ids = ids.masked_fill(previous.view(-1, 1) < 0, _NO_PIECE)
            paths = torch.cat([beams["paths"].flatten(0, 1), torch.full_like(ids, _NO_PIECE)], 1)
            for number, piece in enumerate(ids.T):
                if len(rows := (piece != _NO_PIECE).nonzero()[:, 0]):
                    correction[rows] += scores[rows, piece[rows]] if number else 0
                    added, scores[rows] = self._read(piece[rows], paths[rows], table)
                    paths[rows, number - MAX_PIECES] = added
            beams["paths"] = paths.unflatten(0, previous.shape)
            correction -= shared["rest"][sentence, word].flatten()

        _, joins, ends = shared["flags"][sentence, word].unbind(-1)
        spaced = ~((previous < 0) | joins)[..., None] & ~shared["flags"][:, None, :, 0]
        opens = joins & beams.get("capital", previous < 0)  # as a quotation mark does
        beams["capital"] = (previous < 0) | ends | opens
        spellings = spaced + 2 * beams["capital"][..., None]
        beams["spellings"] = spellings.masked_fill((previous < 0)[..., None], _FIRST_WORD)
        firsts = shared["lm pieces"][:, None, :, :, 0].expand(*free.shape, -1)
        firsts = firsts.gather(3, beams["spellings"][..., None])[..., 0]
        scores = scores.unflatten(0, previous.shape)
        gains = scores.gather(2, firsts) - shared["unigrams"][:, None]
        end = scores[..., self._ends].logsumexp(-1, keepdim=True)
        return torch.cat([gains, end], -1) + correction.view(*previous.shape, 1)
