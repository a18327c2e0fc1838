from wordorder.config.sections import Language
from wordorder.corpus.clean import clean_monolingual
from wordorder.util.files import read_json, read_lines, write_lines


def test_text_is_truecased_without_held_out_sentences(tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    write_lines("tokens", ["“ The cat ”", "", "The owl sat ."])
    write_lines("model", ["the (3/3)"])
    write_lines("test", ["the owl sat"])
    english = Language(code="en", repair=True)
    clean_monolingual(
        "tokens", "model", ["test"], language=english, text="out", stats="n", remove_overlap=True
    )
    assert list(read_lines("out")) == ["“ the cat ”"]
    assert read_json("n")["dropped"] == {"empty": 1, "overlap": 1}
    assert (
        "dropped 1 of 2 lines as dev or test sentences (see `text.remove_overlap`)" in caplog.text
    )
