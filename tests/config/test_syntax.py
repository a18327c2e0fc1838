import pytest

from wordorder.config.syntax import check_syntax
from wordorder.errors import UserError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name: a\ncorpora:\n\ten-kn: {}\n", "line 3: this is not YAML.*tabs"),
        (b'name: a\nmirror: "C:\\data\\corpora"\n', "line 2: .*backslash"),
        (b"name: a\n# caf\xe9\n", "line 2: this is not UTF-8"),
        ("name: a\n".encode("utf-16"), "line 1: this is not UTF-8"),
        (b"a:\n  - b: 1\n    b: 2\n", "line 3: 'b' stands here a second time"),
        (b"# nothing\n", "no 'key: value' lines"),
    ],
)
def test_a_file_that_is_not_a_config_is_refused_with_its_line(tmp_path, content, message):
    (tmp_path / "study.yaml").write_bytes(content)
    with pytest.raises(UserError, match=rf"study\.yaml.*{message}"):
        check_syntax(tmp_path / "study.yaml")
