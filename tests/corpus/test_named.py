import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from postagger import PostaggerError, UsageError, read_corpus
from support import conllu, pairs


@pytest.fixture
def server(monkeypatch, tmp_path):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as files:
        files.writestr("UD_Toy-A-r2.18/toy-ud-test.conllu", conllu("a/DET"))
        files.writestr("UD_Toy-A-r2.18/not-to-release/test.conllu", conllu("b/X"))
    whole = archive.getvalue()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = self.path.removesuffix("/archive/refs/tags/r2.18.zip")
            older = "/UD_Toy-Old/archive/refs/tags/r2.16.zip"
            body = {"/UD_Toy-A": whole, "/UD_Toy-Cut": whole[:99], older: whole}.get(name)
            self.send_response(200 if body else 404)
            self.end_headers()
            self.wfile.write(body or b"")

    with HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("POSTAGGER_UD_URL", f"http://127.0.0.1:{running.server_port}")
        monkeypatch.setenv("POSTAGGER_CACHE", str(tmp_path))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield running
        running.shutdown()


def test_a_treebank_is_fetched_once_and_then_works_offline(server):
    assert pairs(read_corpus("ud:Toy-A")) == ["a/DET"]
    server.shutdown()
    server.server_close()
    assert pairs(read_corpus("ud:Toy-A", "test")) == ["a/DET"]
    with pytest.raises(PostaggerError, match="Check that you are online"):
        read_corpus("ud:Toy-B")


def test_failures_are_named_and_leave_no_file(server, tmp_path):
    with pytest.raises(PostaggerError, match="no treebank 'Toy-Unknown'"):
        read_corpus("ud:Toy-Unknown")
    with pytest.raises(PostaggerError, match="whole zip"):
        read_corpus("ud:Toy-Cut")
    with pytest.raises(UsageError, match="ud:English-EWT"):
        read_corpus("ud:../x")
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_release_can_be_pinned(server):
    assert pairs(read_corpus("ud:Toy-Old@2.16")) == ["a/DET"]
    with pytest.raises(PostaggerError, match=r"2\.18 has no treebank"):
        read_corpus("ud:Toy-Old")
