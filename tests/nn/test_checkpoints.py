"""A Hugging Face checkpoint is checked once, when it is opened."""

import string

import pytest
import tokenizers
import torch
import transformers as hf
from safetensors.torch import load_file, save_file

from toys import CPU, toy_checkpoint, toy_language_model
from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.lm.causal import CausalModel
from wordorder.nn.beam import State
from wordorder.nn.pretrained import Pretrained, _language_code, fetch
from wordorder.probe.examples import encode
from wordorder.probe.pretrained import pretrained_tokenizer
from wordorder.util.files import checksum

ENGLISH = Language(code="en", repair=True)
SMALL = {"vocab_size": 99, "hidden_size": 16, "num_hidden_layers": 2, "intermediate_size": 16}
SMALL |= {"num_attention_heads": 2, "num_key_value_heads": 2}
DECODER = {"vocab_size": 99, "d_model": 16, "decoder_layers": 1, "decoder_attention_heads": 2}
DECODER |= {"decoder_ffn_dim": 16, "init_std": 0.5, "pad_token_id": 0, "decoder_start_token_id": 0}


def saved(model, folder):
    """Save a model with a tokenizer of SentencePiece's kind, which has `▁Mary` and a bare `▁`."""
    pieces = [
        "<unk>",
        "<s>",
        "</s>",
        "▁",
        "▁Mary",
        "▁owl",
        "Mar",
        "|M",
        *string.ascii_letters,
        *'|",猫',
    ]
    core = tokenizers.Tokenizer(tokenizers.models.Unigram([(p, -1.0) for p in pieces], 0))
    core.pre_tokenizer, core.decoder = (
        tokenizers.pre_tokenizers.Metaspace(),
        tokenizers.decoders.Metaspace(),
    )
    marks = {"unk_token": "<unk>", "bos_token": "<s>", "eos_token": "</s>"}
    hf.PreTrainedTokenizerFast(tokenizer_object=core, **marks).save_pretrained(folder)
    model.save_pretrained(folder)
    return str(folder)


def test_missing_weights_are_refused(tmp_path):
    file = toy_checkpoint(tmp_path) / "model.safetensors"
    renamed = {f"_orig_mod.{key}": x.clone() for key, x in load_file(file).items()}
    save_file(renamed, file, {"format": "pt"})
    with pytest.raises(UserError, match=r"lacks \d+ of the weights.*_orig_mod"):
        Pretrained(tmp_path)


def test_a_missing_pooler_changes_no_byte_of_a_copy(tmp_path):
    name = saved(hf.BertForMaskedLM(hf.BertConfig(**SMALL)), tmp_path / "theirs")
    for copy in "ab":
        fetch(name, tmp_path / copy)
    assert len({checksum(tmp_path / copy / "model.safetensors") for copy in "ab"}) == 1


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: hf.LlamaModel(hf.LlamaConfig(**SMALL)), "lacks 1 of the weights.*lm_head"),
        (lambda: hf.MarianForCausalLM(hf.MarianConfig(**DECODER)), "piece by piece"),
        (lambda: hf.MBartForCausalLM(hf.MBartConfig(**DECODER)), "piece by piece"),
        (lambda: hf.MambaForCausalLM(hf.MambaConfig(**SMALL)), "piece by piece"),
        (lambda: hf.Lfm2ForCausalLM(hf.Lfm2Config(**SMALL, full_attn_idxs=[1])), "piece by piece"),
    ],
)
def test_a_language_model_whose_scores_would_be_wrong_is_refused(tmp_path, build, message):
    with pytest.raises(UserError, match=message):
        CausalModel(saved(build(), tmp_path), ENGLISH, CPU)


def test_a_word_has_the_pieces_that_it_has_in_the_sentence(tmp_path):
    name = saved(hf.LlamaForCausalLM(hf.LlamaConfig(**SMALL)), tmp_path)
    model, tokenizer = CausalModel(name, ENGLISH, CPU), hf.AutoTokenizer.from_pretrained(name)

    def pieces(word, spelling):
        return [number for number in model._tokenise_word(word)[0][spelling] if number >= 0]

    sentence = pieces("Mary", 4) + pieces(",", 0) + pieces("owl", 1) + pieces("Mary", 1)
    assert sentence == tokenizer("Mary, owl Mary", add_special_tokens=False).input_ids


def test_mixed_precision_rounds_no_logit(tmp_path):
    model = CausalModel(str(toy_language_model(tmp_path, steps=5)), ENGLISH, CPU)

    @torch.no_grad()
    def scores():
        state, free = State(), torch.ones(1, 1, 3, dtype=torch.bool)
        gains = model.gains([["owl", "greets", "badger"]], state, CPU)
        return torch.cat([gains(torch.tensor([[last]]), free, state) for last in (-1, 0, 1)])

    exact = scores()
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.equal(scores(), exact)


def test_a_word_is_probed_at_its_first_letter(tmp_path):
    name = saved(hf.BertModel(hf.BertConfig(**SMALL)), tmp_path / "theirs")
    fetch(name, tmp_path / "ours")
    example = encode(["猫", "owl", "猫"], pretrained_tokenizer(tmp_path / "ours/text"))
    pieces = hf.AutoTokenizer.from_pretrained(name).convert_ids_to_tokens
    assert pieces([number - 1 for number in example["source"]]) == ["▁", "猫", "▁owl", "▁", "猫"]
    assert example["starts"] == [1, 2, 4]


def test_an_encoder_without_its_decoder_opens(tmp_path):
    config = hf.T5Config(vocab_size=99, d_model=16, d_kv=8, d_ff=16, num_layers=2, num_heads=2)
    theirs, ids = hf.T5EncoderModel(config).eval(), torch.tensor([[4, 5, 6]])
    fetch(saved(theirs, tmp_path / "theirs"), tmp_path / "ours")
    for name in "theirs", "ours":
        states = Pretrained(tmp_path / name).states(ids, ids > 0)
        assert torch.allclose(states[-1], theirs(ids).last_hidden_state)


def test_a_macrolanguage_gets_the_code_of_its_standard_variety():
    class Nllb:
        all_special_tokens = ("<s>", "ind_Latn", "ltg_Latn", "lvs_Latn", "swh_Latn", "zsm_Latn")

    found = [_language_code(Nllb, code, "nllb") for code in ("sw", "lv", "ms", "id")]
    assert found == ["swh_Latn", "lvs_Latn", "zsm_Latn", "ind_Latn"]
