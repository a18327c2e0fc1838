import pytest

from wordorder.align.reading import select_links
from wordorder.config.sections import Language
from wordorder.errors import UserError
from wordorder.sources.read import read_sources
from wordorder.text.tokenise import tokenise_rows
from wordorder.util.files import read_lines, write_lines


@pytest.fixture
def select(tmp_path, monkeypatch):
    """Read and tokenise text that comes with links; return its rows and the last one's links."""
    monkeypatch.chdir(tmp_path)

    def run(french, japanese, links):
        for name, lines in {"a.fr": french, "a.ja": japanese, "links": links}.items():
            write_lines(name, lines)
        read_sources([{"files": ["a.fr", "a.ja"]}], ["fr", "ja"], "raw", pretokenised=True)
        languages = [Language("none", code=code, repair=True) for code in ("fr", "ja")]
        tokenise_rows("raw", "corpus", languages, 1)
        rows = [row for row in read_lines("corpus") if row.strip()]
        write_lines("split", rows[-1:])
        select_links("corpus", "links", "split", "selected")
        return rows, list(read_lines("selected"))

    return run


def test_text_with_links_is_cut_at_the_plain_space_alone(select):
    french, japanese = "10\u00a0000  \ufeff a&nbsp;b euros\t", "一万 \u3000 \u200b \u3099 円"
    rows, links = select([french], [japanese], ["0-0 3-4"])
    assert rows == ["10␣000 ␣ a␣b euros\t一万 ␣ ␣ ◌\u3099 円"]
    assert links == ["0-0 3-4"]


@pytest.mark.parametrize(("text_end", "links_end"), [([], []), ([""], []), ([], ["", " "])])
def test_blank_lines_count_except_at_the_end(select, text_end, links_end):
    french, japanese = ["a", "", "b c", *text_end], ["あ", "", "い", *text_end]
    assert select(french, japanese, ["0-0", "", "1-0", *links_end])[1] == ["1-0"]


def test_too_many_links(select):
    with pytest.raises(UserError, match="the corpus has 1 lines but links has 3"):
        select(["a"], ["あ"], ["0-0", "", "0-0"])
