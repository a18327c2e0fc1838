import gzip
import hashlib
import logging
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from wordorder.errors import UserError
from wordorder.sources import download
from wordorder.sources.download import fetch
from wordorder.sources.locations import file_name

BODY = random.Random(1).randbytes(700_000)
SHA256 = {"sha256": hashlib.sha256(BODY).hexdigest()}
PIECE = 1 << 16
ATTEMPTS = 1 + len(download.RETRY_WAITS)


class Handler(BaseHTTPRequestHandler):
    """Serves `server.body`. Each request first takes the next of `server.mishaps`."""

    def do_GET(self):
        server = self.server
        asked = int(self.headers.get("Range", "bytes=0-")[6:-1])
        server.starts.append(asked)
        mishap = server.mishaps.pop(0) if server.mishaps else None
        if isinstance(mishap, int):
            self.send_error(mishap)
            return
        unchanged = self.headers.get("If-Range") in (None, server.headers.get("ETag"))
        start = asked if server.ranges and unchanged else 0
        size = len(server.body)
        if start and start >= size:
            self.send_error(416)
            return
        self.send_response(206 if start else 200)
        if start:
            self.send_header("Content-Range", f"bytes {start}-{size - 1}/{size}")
        for header in {"Content-Length": size - start, **server.headers}.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(server.body[start : start + PIECE if mishap == "cut" else size])

    def log_message(self, *args):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(download, "RETRY_WAITS", (0,) * len(download.RETRY_WAITS))
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}/wmt14/test.tgz"
        server.body, server.ranges, server.headers = BODY, True, {"ETag": '"1"'}
        server.mishaps, server.starts = [], []
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


@pytest.fixture
def target(tmp_path):
    return tmp_path / "my downloads" / "test.tgz"


def mirror_with(tmp_path, files):
    for name, content in files.items():
        path = tmp_path / "mirror" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    return tmp_path / "mirror"


def leave_partial(server, target):
    server.mishaps = ["cut"] + [503] * ATTEMPTS
    with pytest.raises(UserError, match=r"Could not download .*`mirror:`"):
        fetch(server.url, target, {}, None)
    assert not target.exists()
    server.mishaps, server.starts = [], []


@pytest.mark.parametrize("checksums", [{}, SHA256, {"md5": hashlib.md5(BODY).hexdigest().upper()}])
def test_a_download_leaves_only_its_file(server, target, checksums, caplog):
    with caplog.at_level(logging.INFO):
        fetch(server.url, target, checksums, None)
    assert target.read_bytes() == BODY
    assert list(target.parent.iterdir()) == [target]
    assert "of 0.7 MB" in caplog.text


def test_cuts_are_resumed_for_as_long_as_they_get_further(server, target):
    server.mishaps = [503] + ["cut"] * 8
    fetch(server.url, target, {}, None)
    assert target.read_bytes() == BODY
    assert server.starts == [0] + [PIECE * n for n in range(9)]


def test_the_next_run_resumes(server, target):
    leave_partial(server, target)
    fetch(server.url, target, SHA256, None)
    assert target.read_bytes() == BODY
    assert server.starts == [PIECE]


@pytest.mark.parametrize(
    "change",
    [
        {"ranges": False},
        {"body": BODY[::-1], "headers": {"ETag": '"2"'}},
        {"body": b"now shorter than the partial file"},
    ],
)
def test_a_partial_file_that_cannot_be_continued_is_replaced(server, target, change):
    leave_partial(server, target)
    vars(server).update(change)
    fetch(server.url, target, {}, None)
    assert target.read_bytes() == server.body


@pytest.mark.parametrize(("checksums", "starts"), [({}, [0]), (SHA256, [PIECE, 0])])
def test_versions_are_not_joined_when_the_server_has_no_tags(server, target, checksums, starts):
    server.body, server.headers = BODY[::-1], {}
    leave_partial(server, target)
    server.body = BODY
    fetch(server.url, target, checksums, None)
    assert target.read_bytes() == BODY
    assert server.starts == starts


def test_a_server_that_always_cuts_at_one_place_is_given_up(server, target):
    server.ranges, server.mishaps = False, ["cut"] * 50
    with pytest.raises(UserError, match="Could not download"):
        fetch(server.url, target, {}, None)
    assert len(server.starts) == ATTEMPTS
    assert not target.exists()


def test_another_checksum_is_refused(server, target):
    with pytest.raises(UserError, match=f"{SHA256['sha256']} instead of 0123"):
        fetch(server.url, target, {"sha256": "0123"}, None)
    assert list(target.parent.iterdir()) == []


def test_a_missing_file_is_not_retried(server, target):
    server.mishaps = [404]
    with pytest.raises(UserError, match="404"):
        fetch(server.url, target, {}, None)
    assert len(server.starts) == 1


def test_a_login_page_is_not_taken_for_the_file(server, target):
    server.body = b"\n<!DOCTYPE html><title>Sign in</title>"
    with pytest.raises(UserError, match="web page"):
        fetch(server.url, target, {}, None)
    assert not target.exists()


def test_a_file_labelled_as_encoded_keeps_its_bytes(server, target):
    server.body, server.headers = gzip.compress(b"text"), {"Content-Encoding": "gzip"}
    fetch(server.url, target, {}, None)
    assert target.read_bytes() == server.body


def test_a_url_needs_a_scheme(server, target):
    with pytest.raises(UserError, match="no usable http"):
        fetch(server.url.replace("http://", "//"), target, {}, None)


def test_the_mirror_is_searched_by_name_and_checksum(server, target, tmp_path):
    mirror = mirror_with(tmp_path, {"a/test.tgz": b"other", "b/c/test.tgz": BODY})
    (mirror / "a" / "loop").symlink_to(mirror)
    fetch(server.url, target, SHA256, mirror)
    assert target.read_bytes() == BODY
    assert server.starts == []


def test_a_wrong_file_in_the_mirror_is_passed_over_and_kept(server, target, tmp_path, caplog):
    mirror = mirror_with(tmp_path, {"test.tgz": b"other"})
    fetch(server.url, target, {}, mirror)
    assert "by its name alone" in caplog.text
    fetch(server.url, target, SHA256, mirror)
    assert "Not using" in caplog.text
    assert target.read_bytes() == BODY
    assert (mirror / "test.tgz").read_bytes() == b"other"


def test_namesakes_in_the_mirror_are_told_apart_by_their_folders(server, target, tmp_path):
    mirror = mirror_with(tmp_path, {"wmt13/test.tgz": b"13", "wmt15/test.tgz": b"15"})
    with pytest.raises(UserError, match="different files"):
        fetch(server.url, target, {}, mirror)
    fetch(server.url, target, {}, mirror_with(tmp_path, {"wmt14/test.tgz": b"14"}))
    assert target.read_bytes() == b"14"


def test_a_target_inside_the_mirror_survives(server, tmp_path):
    mirror = mirror_with(tmp_path, {"test.tgz": BODY})
    fetch(server.url, mirror / "test.tgz", SHA256, mirror)
    assert (mirror / "test.tgz").read_bytes() == BODY


def test_a_misspelt_mirror_is_an_error(server, target, tmp_path):
    with pytest.raises(UserError, match="not a folder"):
        fetch(server.url, target, {}, tmp_path / "miror")


@pytest.mark.parametrize(
    ("path", "name"),
    [("/a/b%20c.zip?dl=1#x", "b c.zip"), ("/a/", "a"), ("", "download"), ("/a%2F..", "download")],
)
def test_file_name(path, name):
    assert file_name(f"https://example.org{path}") == name


def test_an_empty_download_is_refused(server, target):
    server.body = b""
    with pytest.raises(UserError, match="is empty, so it was discarded"):
        fetch(server.url, target, {}, None)
    assert not list(target.parent.iterdir())
