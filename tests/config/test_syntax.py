import pytest

from wordorder.config.load import check_syntax
from wordorder.errors import UserError


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"name: a\ncorpora:\n\ten-kn: {}\n", "line 3: this is not YAML.*tabs"),
        (b'name: a\nmirror: "C:\\data\\corpora"\n', "line 2: .*backslash"),
        (b"name: a\n# caf\xe9\n", "line 2: this is not UTF-8"),
        ("name: a\n".encode("utf-16"), "line 1: this is not UTF-8"),
        (b"a:\n  - b: 1\n    b: 2\n", "line 3: 'b' stands here a second time"),
        (b"a: 1\nresources: {training_minutes: 2:00:00}\n", "line 2: .*base 60, as 7,200"),
        (b"a:\n  - 1:30.5\n", "line 2: .*base 60"),
        (b"seeds: [1, 010]\n", "line 1: .*base 8, as 8"),
        (b"# nothing\n", "no 'key: value' lines"),
    ],
)
def test_a_file_that_is_not_a_config_is_refused_with_its_line(tmp_path, content, message):
    (tmp_path / "study.yaml").write_bytes(content)
    with pytest.raises(UserError, match=rf"study\.yaml.*{message}"):
        check_syntax(tmp_path / "study.yaml")


def test_quoted_times_and_plain_numbers_pass(tmp_path):
    (tmp_path / "study.yaml").write_text("name: '2:00'\nseeds: [0, 07, 100]\nrate: 0.010\n")
    assert check_syntax(tmp_path / "study.yaml") is None
