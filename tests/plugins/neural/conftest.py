import gc
import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import unquote, urlsplit

import pytest

COMMIT = "c0ffee" + "0" * 34


@pytest.fixture(scope="session")
def layered_original(tiny_sentence, tmp_path_factory):
    import torch
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer import modules

    torch.manual_seed(0)
    layers = [modules.Transformer(str(tiny_sentence)), modules.Pooling(32, pooling_mode="cls"), modules.Dense(32, 8)]
    folder = tmp_path_factory.mktemp("layered")
    SentenceTransformer(modules=layers, device="cpu").save(str(folder), create_model_card=False)
    return folder


@pytest.fixture
def layered(layered_original, tmp_path):
    """A sentence model with CLS pooling and a dense layer, which a test may change."""
    return shutil.copytree(layered_original, tmp_path / "layered")


class HubHandler(BaseHTTPRequestHandler):
    """Serves the folder `server.model` under any name, or else answers with `server.refusal`."""

    def do_GET(self):
        self.server.asked.append(self.path)
        path, model = unquote(urlsplit(self.path).path), self.server.model
        files = {file.relative_to(model).as_posix(): file.read_bytes() for file in model.rglob("*") if file.is_file()}
        if self.server.refusal:
            status, code = self.server.refusal
            self.reply(b"{}", status, {"X-Error-Code": code} if code else {})
        elif "/resolve/" in path:
            name = path.split("/resolve/")[1].partition("/")[2]
            if name in files:
                self.reply(files[name], 200, {"ETag": f'"{hashlib.sha1(files[name]).hexdigest()}"'})
            else:
                self.reply(b"", 404, {"X-Error-Code": "EntryNotFound"})
        elif "/tree/" in path:
            tree = [
                {"type": "file", "path": name, "size": len(content), "oid": hashlib.sha1(content).hexdigest()}
                for name, content in files.items()
            ]
            self.reply(json.dumps(tree).encode())
        else:
            siblings = [{"rfilename": name} for name in files]
            self.reply(json.dumps({"id": "acme/model", "sha": COMMIT, "siblings": siblings}).encode())

    do_HEAD = do_GET  # noqa: N815

    def reply(self, body, status=200, headers=None):
        self.send_response(status)
        for name, value in {"X-Repo-Commit": COMMIT, "Content-Length": len(body), **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def hub(layered, tmp_path, monkeypatch):
    """A hub on the loopback and an empty cache for it, for this process and those that it starts."""
    from huggingface_hub import constants, hf_api

    # An earlier test's traceback can hold on to what that test loaded under the same name.
    gc.collect()

    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.model, server.refusal, server.asked = layered, None, []
        server.cache = tmp_path / "hub"
        server.snapshot = server.cache / "models--acme--model" / "snapshots" / COMMIT
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("HF_ENDPOINT", address)
        monkeypatch.setenv("HF_HUB_CACHE", str(server.cache))
        monkeypatch.setenv("HF_HUB_DISABLE_IMPLICIT_TOKEN", "1")
        monkeypatch.setenv("ZSC_CACHE_DIR", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(server.cache))
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(
            constants, "HUGGINGFACE_CO_URL_TEMPLATE", address + "/{repo_id}/resolve/{revision}/{filename}"
        )
        monkeypatch.setattr(hf_api.api, "endpoint", address)
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()
