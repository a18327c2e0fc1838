"""Open a Hugging Face checkpoint, and map its pieces to words."""

import bisect
import functools
import itertools
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from langcodes.data_dicts import MACROLANGUAGES, NORMALIZED_MACROLANGUAGES
from torch import Tensor

from wordorder.errors import UserError, suggestion
from wordorder.nn.folder import TEXT, checksums
from wordorder.text.languages import script, subtags
from wordorder.text.subwords import Framed
from wordorder.util.files import PathLike, read_json, replacing, write_json

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

ORIGIN = "origin.json"
"""Holds the checkpoint's name and commit. It lies in `text/`, which no training key hashes."""


@contextmanager
def _opening(name: PathLike) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield the arguments of `from_pretrained` for a folder, or for NAME[@REVISION] on the hub."""
    place, _, revision = (str(name), "", "") if Path(name).is_dir() else str(name).partition("@")
    try:
        yield place, {"trust_remote_code": False, "revision": revision or "main"}
    except ImportError as error:
        cause = " ".join(str(error).split())
        raise UserError(f"The checkpoint '{name}' needs another package: {cause}") from error
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot load the checkpoint '{name}': {str(error).splitlines()[0]} Give a model's "
            "name on the Hugging Face hub, with or without @revision, or a folder with both a "
            "model and its tokenizer."
        ) from error


def _open_model(kind: Any, name: PathLike, **more: object) -> Any:
    """Load a model. transformers would draw any missing weights at random, and say nothing."""
    with _opening(name) as (place, options):
        model, loading = kind.from_pretrained(place, output_loading_info=True, **options, **more)
    # An encoder's states need no pooler and no decoder.
    unread = ("pooler.", "decoder.") if kind is transformers.AutoModel else ()
    unused = [key for key in loading["missing_keys"] if key.startswith(unread)]
    # Marian and similar models compute their sinusoids, and never save them.
    lacking = {*loading["missing_keys"]} - {*unused}
    if missing := sorted(key for key in lacking if not key.endswith("embed_positions.weight")):
        others = "".join(f" It has '{key}'." for key in sorted(loading["unexpected_keys"])[:1])
        raise UserError(
            f"The checkpoint '{name}' lacks {len(missing)} of the weights of a "
            f"{type(model).__name__}, such as '{missing[0]}'.{others} Save the whole model, and "
            "not a compiled or wrapped one, with `save_pretrained`."
        )
    for key in unused:
        model.state_dict()[key].zero_()  # Copies of one checkpoint must have equal bytes.
    return model.eval()


def _open_tokenizer(name: PathLike, language: str | None, **more: bool) -> Any:
    copy = Path(name, TEXT)
    with _opening(copy if (copy / ORIGIN).exists() else name) as (place, options):
        tokenizer = transformers.AutoTokenizer.from_pretrained(place, **options, **more)
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise UserError(f"'{name}' has no tokenizer. Save one into it with `save_pretrained`.")
    if language and hasattr(tokenizer, "set_src_lang_special_tokens"):
        tokenizer.src_lang = _language_code(tokenizer, language, name)
    return tokenizer


def _language_code(tokenizer: Any, language: str, name: PathLike) -> str:
    """Find a language among a multilingual model's codes, such as eng_Latn, en_XX or en."""
    codes = getattr(tokenizer, "lang_code_to_id", None) or tokenizer.all_special_tokens
    wanted = subtags(language)[0]

    def fit(code: str) -> list[bool]:
        """The language itself, its standard variety (swh for sw), any variety, and the script."""
        own = subtags(code)[0]
        kinds = own, NORMALIZED_MACROLANGUAGES.get(own), MACROLANGUAGES.get(own)
        return [*(kind == wanted for kind in kinds), code.endswith(script(language))]

    if not (fitting := [code for code in codes if any(fit(code)[:3])]):
        raise UserError(f"'{name}' has no code for '{language}'. {suggestion(language, codes)}")
    return max(fitting, key=fit)


def origin_of(name: str) -> dict[str, Any]:
    """Identify the exact version of a checkpoint: by its commit, or by a folder's checksums."""
    if Path(name).is_dir():
        path = str(Path(name).absolute())
        return {"checkpoint": path, "revision": None, "files": checksums(name)}
    with _opening(name) as (place, options):
        config = transformers.utils.cached_file(place, "config.json", revision=options["revision"])
    # The hub's cache names the folder of a commit's files after it.
    return {"checkpoint": place, "revision": Path(str(config)).parent.name}


def pin(name: str, checkpoint: PathLike) -> None:
    """Bring a checkpoint into the hub's cache, and write its `origin_of`."""
    Pretrained(name), Pieces(name)
    write_json(checkpoint, origin_of(name))


def weights_file(name: str) -> str | None:
    """Find a checkpoint's weights, if they are one safetensors file."""
    with _opening(name) as (place, options):
        return transformers.utils.cached_file(
            place,
            "model.safetensors",
            revision=options["revision"],
            _raise_exceptions_for_missing_entries=False,
        )


def open_causal(name: str) -> tuple[Any, Any]:
    """Return a language model, and its tokenizer."""
    model = _open_model(transformers.AutoModelForCausalLM, name, dtype=torch.float32)
    return model, _open_tokenizer(name, None, split_special_tokens=True)


def fetch(name: str, folder: PathLike, language: str | None = None) -> None:
    """Copy a checkpoint for jobs that have no network. `text/` gets all but its weights."""
    model = _open_model(transformers.AutoModel, name)
    origin = {"checkpoint": name, "revision": None} if Path(name).is_dir() else origin_of(name)
    with replacing(folder) as temporary:
        model.save_pretrained(temporary)
        model.config.save_pretrained(temporary / TEXT)
        _open_tokenizer(name, language).save_pretrained(temporary / TEXT)
        write_json(temporary / TEXT / ORIGIN, origin | {"whole_sentences": True, "letters": True})


class Pieces:
    """Gives the ids that a checkpoint's tokenizer has for a sentence, word by word."""

    def __init__(self, name: PathLike, language: str | None = None) -> None:
        tokenizer = self._tokenizer = _open_tokenizer(name, language, split_special_tokens=True)
        with _opening(name) as (place, options):
            config = transformers.AutoConfig.from_pretrained(place, **options)
        positions = getattr(config, "max_position_embeddings", None) or -1
        # XLNet says -1 for no limit. RoBERTa-like models keep two positions for padding.
        self.limit = min(tokenizer.model_max_length, (positions if positions > 0 else 10_000) - 2)
        self.unknown: int = tokenizer.unk_token_id or 0
        self._name, self._needs_language = name, hasattr(tokenizer, "set_src_lang_special_tokens")
        self._others = functools.cache(functools.partial(Pieces, name))
        letter, whole = self._ids("a"), tokenizer("a")["input_ids"]
        start = next(i for i in range(len(whole)) if whole[i : i + len(letter)] == letter)
        self.before, self.after = whole[:start], whole[start + len(letter) :]
        # A tokenizer of bytes, such as ByT5's, marks no word's start, but has a piece for a space.
        self._space = [] if tokenizer.is_fast else self._ids("a a")[len(letter) : -len(letter)]
        self._word = functools.lru_cache(500_000)(self._ids)
        # A stored detector must cut words as it did in training, which its folder records.
        origin = Path(name, ORIGIN)
        stored = read_json(origin) if origin.exists() else {}
        self._by_word = origin.parent.name == TEXT and not stored.get("whole_sentences")
        self.reads_letters = bool(stored.get("letters"))
        self.is_space = functools.cache(lambda piece: not tokenizer.decode([piece]).strip())

    def for_language(self, language: str | None) -> "Pieces":
        """Some tokenizers, such as NLLB's, mark each sentence with its language."""
        if self._needs_language and not language:
            raise UserError(f"'{self._name}' marks each sentence's language. Give --languages.")
        return self._others(language) if self._needs_language else self

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer(text, add_special_tokens=False)["input_ids"]

    def __call__(self, words: Sequence[str]) -> Framed:
        """A word that the tokenizer drops, such as a lone joiner, has no pieces."""
        found = self._by_offsets(words) if self._tokenizer.is_fast and not self._by_word else None
        return Framed(self.before, found or self._without_offsets(words), self.after)

    def _by_offsets(self, words: Sequence[str]) -> list[list[int]]:
        """A piece belongs to the word in which it starts. A space belongs to the next word."""
        text, ends = " ".join(words), list(itertools.accumulate(len(word) + 1 for word in words))
        encoded = self._tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        found: list[list[int]] = [[] for _ in words]
        for number, (start, _) in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True):
            found[min(bisect.bisect(ends, start + 1), len(words) - 1)].append(number)
        return found

    def _without_offsets(self, words: Sequence[str]) -> list[list[int]]:
        spaced = (self._word(word) + self._space for word in words[:-1])
        found = [*spaced, *map(self._word, words[-1:])]
        if self._by_word or (ids := self._ids(" ".join(words))) == [*itertools.chain(*found)]:
            return found
        # Here a word's pieces depend on its neighbours, so count those of each prefix.
        ends = (len(self._ids(" ".join(words[:n]))) for n in range(1, len(words)))
        cuts = [0, *itertools.accumulate(ends, max), len(ids)]
        return [ids[start:end] for start, end in itertools.pairwise(cuts)]


class Pretrained(torch.nn.Module):
    """A checkpoint's encoder. Without `weights` it is built from its config, with random ones."""

    def __init__(self, name: PathLike, weights: bool = True) -> None:
        super().__init__()
        if weights:
            model = _open_model(transformers.AutoModel, name, dtype=torch.float32)
        else:
            with _opening(name) as (place, options):
                config = transformers.AutoConfig.from_pretrained(place, **options)
                model = transformers.AutoModel.from_config(config, dtype=torch.float32)
        self.model = (model.get_encoder() if hasattr(model, "decoder") else model).eval()
        self._padding = getattr(model.config, "pad_token_id", None) or 0
        with torch.no_grad():
            states = self.states(torch.full((1, 2), 5), torch.ones(1, 2, dtype=torch.bool))
        self.depth, self.width = len(states) - 1, states[-1].size(-1)

    def states(self, ids: Tensor, mask: Tensor) -> tuple[Tensor, ...]:
        """Return the input's states [B, S, D], and then each layer's."""
        ids = ids.masked_fill(~mask, self._padding)
        output = self.model(input_ids=ids, attention_mask=mask.long(), output_hidden_states=True)
        return output.hidden_states
