import pytest

from wordorder.util.gpus import visible_gpus


@pytest.mark.parametrize(
    ("visible", "names"), [(None, ["A", "B"]), ("1", ["B"]), ("GPU-a", ["A"]), ("", []), ("-1", [])]
)
def test_gpus_are_those_that_the_driver_lists_and_the_environment_shows(
    two_cards, monkeypatch, visible, names
):
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES")
    if visible is not None:
        monkeypatch.setenv("CUDA_VISIBLE_DEVICES", visible)
    assert visible_gpus() == names


def test_without_a_driver_there_are_none(two_cards, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert visible_gpus() == []
