import pytest

from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.probe.examples import import_codes, import_instances, write_sides
from wordorder.sources.archives import read_text
from wordorder.text.bpe import Bpe
from wordorder.util.files import read_json, read_lines, write_lines


@pytest.mark.parametrize("remove", [True, False])
def test_no_encoder_trains_on_a_wrd_sentence(tmp_path, remove):
    files = {
        "rows": ["eins\tThe owl sat .", "zwei\tThe fox ran .", "drei\tThe wren sang ."],
        "en": ["the (1/1)"],
        "de": ["Drei (1/1)"],
        "held": ["the OWL sat\tx"],
        "x": ["fo@@ x the ran ."],
        "y": ["2 0"],
    }
    for name, lines in files.items():
        write_lines(tmp_path / name, lines)
    rows, en, de, held, x, y = map(tmp_path.joinpath, files)
    outputs = {name: tmp_path / name for name in ("source", "target", "stats")}
    languages = [Language(code=code, repair=True) for code in ("en", "de")]
    write_sides(
        rows,
        [en, de],
        [held],
        [x],
        [y],
        **outputs,
        languages=languages,
        column=1,
        remove_overlap=remove,
    )
    assert list(read_lines(outputs["source"]))[0 if remove else 2 :] == ["the wren sang ."]
    assert list(read_lines(outputs["target"]))[0 if remove else 2 :] == ["Drei"]
    stats = read_json(outputs["stats"])
    assert (stats["dropped"]["overlap"], stats["overlap_kept"]) == ((2, 0) if remove else (0, 2))


def test_the_released_codes_and_test_set_fit_text_without_entities(shared, tmp_path):
    folder = shared / "reference" / "wrd"
    import_codes(folder / "joint.32k.code.xz", tmp_path / "codes")
    import_instances(folder / "test.x.xz", folder / "test.y.xz", tmp_path / "x", tmp_path / "y")
    assert Bpe.load(tmp_path / "codes").encode(["'s", "'t", '"']) == ["'s", "'t", '"']
    tokens = {token for line in read_lines(tmp_path / "x") for token in line.split()}
    assert "'s" in tokens
    assert "&apos;s" not in tokens
    assert list(read_lines(tmp_path / "y")) == list(read_text(folder / "test.y.xz"))


def test_faulty_codes_are_named_and_not_copied(tmp_path):
    write_lines(tmp_path / "mine", ["#version: 0.2", "t h e"])
    with pytest.raises(UserError, match="mine, line 2"):
        import_codes(tmp_path / "mine", tmp_path / "codes")
    assert not (tmp_path / "codes").exists()
