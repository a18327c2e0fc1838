"""Tiny checkpoints of the families whose tokenizers or limits are unlike BERT's."""

import json
import re
import string

import pytest
import torch

import wordorder
from toys import toy_checkpoint
from wordorder.errors import UserError
from wordorder.nn.device import cap_batch_size
from wordorder.probe.examples import encode
from wordorder.probe.training import is_causal
from wordorder.util.files import read_json

hf = pytest.importorskip("transformers")
tokenizers = pytest.importorskip("tokenizers")
cutters = tokenizers.pre_tokenizers
sentencepiece = pytest.importorskip("sentencepiece")
pretrained = pytest.importorskip("wordorder.probe.pretrained")
loader = pytest.importorskip("wordorder.nn.pretrained")

WORDS = ["the", "owl", "sees", "a", "heron"]
LETTERS = string.ascii_lowercase
SEQ2SEQ = {"d_model": 16, "max_position_embeddings": 64, "vocab_size": 200}
for side in ("encoder", "decoder"):
    SEQ2SEQ |= {f"{side}_layers": 1, f"{side}_attention_heads": 2, f"{side}_ffn_dim": 16}
BERT = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "vocab_size": 99}
BERT |= {"intermediate_size": 16}


def written(path, text):
    path.write_text(text)
    return str(path)


def numbered(folder, pieces):
    return written(folder / "ids.json", json.dumps({piece: n for n, piece in enumerate(pieces)}))


def spm(folder):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter([" ".join(WORDS), LETTERS]),
        model_prefix=folder / "spm",
        model_type="char",
        minloglevel=2,
    )
    return str(folder / "spm.model")


def marian(folder):
    model, ids = spm(folder), numbered(folder, ["</s>", "<unk>", "▁", *LETTERS, "<pad>"])
    config = hf.MarianConfig(**SEQ2SEQ, pad_token_id=29, decoder_start_token_id=29)
    return hf.MarianMTModel(config), hf.MarianTokenizer(model, model, ids)


def m2m100(folder):
    ids = numbered(folder, ["<s>", "<pad>", "</s>", "<unk>", "▁", *LETTERS])
    return hf.M2M100Model(hf.M2M100Config(**SEQ2SEQ)), hf.M2M100Tokenizer(ids, spm(folder))


def flaubert(folder):
    specials = ["<s>", "</s>", "<pad>", "<unk>", *(f"<special{n}>" for n in range(10))]
    ids = numbered(folder, [*specials, *LETTERS, *(f"{letter}</w>" for letter in LETTERS)])
    config = hf.FlaubertConfig(vocab_size=99, emb_dim=16, n_layers=1, n_heads=2)
    return hf.FlaubertModel(config), hf.FlaubertTokenizer(ids, written(folder / "bpe", "q z\n"))


def phobert(folder):
    counts = written(folder / "counts", "".join(f"{x} 1\n{x}@@ 1\n" for x in LETTERS))
    tokenizer = hf.PhobertTokenizer(counts, written(folder / "bpe", "q z 1\n"))
    return hf.RobertaModel(hf.RobertaConfig(**BERT)), tokenizer


def byt5(_):
    config = hf.T5Config(vocab_size=384, d_model=16, d_kv=8, d_ff=16, num_layers=1, num_heads=2)
    return hf.T5Model(config), hf.ByT5Tokenizer()


def japanese_bert(folder):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{x}" for x in LETTERS)]
    tokenizer = hf.BertJapaneseTokenizer(
        written(folder / "pieces", "\n".join(pieces)),
        word_tokenizer_type="mecab",
        mecab_kwargs={"mecab_dic": "ipadic"},
    )
    return hf.BertModel(hf.BertConfig(**BERT)), tokenizer


def xlnet(_):
    pieces = ["<unk>", "<s>", "</s>", "<cls>", "<sep>", "<pad>", "<mask>", "▁", *LETTERS]
    config = hf.XLNetConfig(vocab_size=99, d_model=16, n_layer=1, n_head=2, d_inner=16)
    return hf.XLNetModel(config), hf.XLNetTokenizer(vocab=[(piece, -1.0) for piece in pieces])


def trained(pre_tokenizer, normalizer=None, first=False):
    """A decoder with a fast BPE tokenizer, which may put <s> `first`."""
    core = tokenizers.Tokenizer(tokenizers.models.BPE())
    core.normalizer, core.pre_tokenizer = normalizer, pre_tokenizer
    trainer = tokenizers.trainers.BpeTrainer(
        special_tokens=["<s>"], vocab_size=50, show_progress=False
    )
    core.train_from_iterator([" ".join(WORDS), " ".join(WORDS[::-1]), f"{LETTERS} 12,."], trainer)
    if first:
        core.post_processor = tokenizers.processors.TemplateProcessing(
            "<s> $A", special_tokens=[("<s>", 0)]
        )
    tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=core, bos_token="<s>")
    return hf.LlamaModel(hf.LlamaConfig(**BERT)), tokenizer


def split_bytes(digits):
    words = rf"[^\r\n\p{{L}}\p{{N}}]?\p{{L}}+|\p{{N}}{digits}| ?[^\s\p{{L}}\p{{N}}]+|\s+"
    split = cutters.Split(tokenizers.Regex(words), "isolated")
    return cutters.Sequence([split, cutters.ByteLevel(add_prefix_space=False, use_regex=False)])


def llama3(_):
    return trained(split_bytes("{1,3}"), first=True)


def qwen(_):
    return trained(split_bytes(""), tokenizers.normalizers.NFC())


def gemma(_):
    spaces = tokenizers.normalizers.Replace(" ", "▁")
    return trained(cutters.Split("▁", "merged_with_next"), spaces, first=True)


def llama2(_):
    return trained(cutters.Metaspace(prepend_scheme="first"), first=True)


def gpt2(_):
    return trained(cutters.ByteLevel(add_prefix_space=False))


ENCODERS = [marian, m2m100, flaubert, phobert, byt5, japanese_bert, xlnet]


def saved(make, folder):
    torch.manual_seed(0)
    model, tokenizer = make(folder)
    for part in (model, tokenizer):
        part.save_pretrained(folder / "theirs")
    return tokenizer


@pytest.fixture
def seen(monkeypatch):
    """Gather the ids of each sentence that reaches a checkpoint."""
    rows, states = [], loader.Pretrained.states

    def spy(self, ids, mask):
        rows.extend(row[kept].tolist() for row, kept in zip(ids, mask, strict=True))
        return states(self, ids, mask)

    monkeypatch.setattr(loader.Pretrained, "states", spy)
    return rows


@pytest.mark.parametrize("make", [*ENCODERS, llama3, qwen, gemma, llama2, gpt2])
def test_probing_and_the_aligner_give_the_model_the_tokenizers_own_ids(tmp_path, seen, make):
    tokenizer, lines = saved(make, tmp_path), ["the owl sees 12 , a heron .", "a heron sees owls"]
    expected = [tokenizer(line)["input_ids"] for line in lines]
    given = {"checkpoint": tmp_path / "theirs", "languages": ["en", "en"], "tokenized": True}
    wordorder.align_lines(lines[:1], lines[1:], "pretrained", **given)
    assert sorted(seen[-2:]) == sorted(expected)

    loader.fetch(str(tmp_path / "theirs"), tmp_path / "ours")
    example = encode(WORDS, pretrained.pretrained_tokenizer(tmp_path / "ours" / "text"))
    pretrained.PretrainedReader(tmp_path / "ours")(torch.tensor([example["source"]]))
    assert seen[-1] == tokenizer(" ".join(WORDS))["input_ids"]
    pieces = loader.Pieces(tmp_path / "ours" / "text")(WORDS).words
    spelt = ("".join(tokenizer.convert_ids_to_tokens(list(ids))) for ids in pieces)
    assert [re.sub("</w>|[^a-z]", "", word) for word in spelt] == WORDS


def nllb(_):
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "▁", *LETTERS]
    tokenizer = hf.NllbTokenizer(vocab={piece: n for n, piece in enumerate(pieces)}, merges=[])
    return hf.M2M100Model(hf.M2M100Config(**SEQ2SEQ | {"vocab_size": 300})), tokenizer


@pytest.mark.parametrize(("make", "codes"), [(m2m100, "de fr"), (nllb, "deu_Latn fra_Latn")])
def test_each_side_gets_its_own_language_code(tmp_path, seen, make, codes):
    tokenizer, options = saved(make, tmp_path), {"checkpoint": tmp_path / "theirs"}
    wordorder.align_lines(["a"], ["the owl"], "pretrained", languages=["de", "fra"], **options)
    for line, code in zip(["a", "the owl"], codes.split(), strict=True):
        tokenizer.src_lang = code
        assert tokenizer(line)["input_ids"] in seen


def test_links_that_leave_most_words_out_get_a_warning(tmp_path, caplog):
    written(tmp_path / "first.py", "def align(pairs, *_): return [[(0, 0)] for _ in pairs]")
    wordorder.align_lines(["a b"], ["x y"], tmp_path / "first.py")
    assert not caplog.text
    wordorder.align_lines(["a b c d"], ["w x y z"], tmp_path / "first.py")
    assert "75% of the words have no link" in caplog.text


def test_a_batch_follows_the_models_size():
    assert cap_batch_size(25_000, layers=7, width=512) == 25_000
    assert cap_batch_size(25_000, layers=25, width=1024) == 3515


@pytest.mark.parametrize("make", ENCODERS)
def test_a_sentence_gets_the_ids_and_states_that_the_checkpoint_itself_gives(tmp_path, make):
    torch.manual_seed(0)
    model, tokenizer = make(tmp_path)
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "theirs")
    ours = tmp_path / "ours"
    loader.fetch(str(tmp_path / "theirs"), ours)

    example = encode(WORDS, pretrained.pretrained_tokenizer(ours / "text"))
    ids = tokenizer(" ".join(WORDS))["input_ids"]
    assert [number - 1 for number in example["source"]] == ids
    assert tokenizer.unk_token_id not in ids
    firsts = [next(p for p in tokenizer.tokenize(word) if p != "▁") for word in WORDS]
    assert tokenizer.convert_ids_to_tokens([ids[start] for start in example["starts"]]) == firsts

    encoder = (model.get_encoder() if model.config.is_encoder_decoder else model).eval()
    expected = torch.nn.functional.layer_norm(encoder(torch.tensor([ids]))[0], [16])
    reader = pretrained.PretrainedReader(ours)
    states = reader(torch.tensor([[*example["source"], 0, 0]]))
    torch.testing.assert_close(states[-1][:, :-2], expected, atol=1e-4, rtol=1e-3)
    assert not is_causal(reader)


def test_a_revision_is_fetched_and_its_commit_recorded(tmp_path, monkeypatch):
    """The hub's cache, offline, stands in for the hub."""
    model, commits = tmp_path / "models--us--toy", {"main": "a" * 40, "v1": "b" * 40}
    (model / "refs").mkdir(parents=True)
    for revision, commit in commits.items():
        written(model / "refs" / revision, commit)
        config = toy_checkpoint(model / "snapshots" / commit) / "config.json"
        written(config, json.dumps(read_json(config) | {"note": revision}))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    for name, revision in {"us/toy": "main", "us/toy@v1": "v1"}.items():
        loader.fetch(name, tmp_path / revision)
        assert read_json(tmp_path / revision / "config.json")["note"] == revision
        origin = read_json(tmp_path / revision / "text" / loader.ORIGIN)
        assert (origin["checkpoint"], origin["revision"]) == ("us/toy", commits[revision])
    with pytest.raises(UserError, match="Cannot load the checkpoint 'us/toy@v2'"):
        loader.fetch("us/toy@v2", tmp_path / "v2")
