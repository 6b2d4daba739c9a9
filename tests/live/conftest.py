"""The real servers. tests/live/run installs them, and starts these tests where there is no network."""

import contextlib
import os
import subprocess
import time
import urllib.request
from pathlib import Path

import pytest

collect_ignore_glob = [] if "LIVE_WEIGHTS" in os.environ else ["*"]

OLLAMA, LLAMA = "http://127.0.0.1:11434", "http://127.0.0.1:8080"
WINDOW = "1200"  # small, so that overflowing it is quick, and no power of two, so that it has to be asked for
NO_PROXY = urllib.request.ProxyHandler({})


def program(path):
    return Path(os.environ["LIVE_FOLDER"]) / path


@contextlib.contextmanager
def serving(command, ready_url, log, env=None):
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output, env=env) as server:
        try:
            deadline = time.monotonic() + 120
            while True:
                with contextlib.suppress(OSError), urllib.request.build_opener(NO_PROXY).open(ready_url):
                    break
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()[-2000:]
                time.sleep(0.2)
            yield
        finally:
            server.terminate()


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("servers")


@pytest.fixture(scope="session")
def ollama(home):
    env = {"HOME": str(home), "OLLAMA_NO_CLOUD": "1", "OLLAMA_CONTEXT_LENGTH": WINDOW}
    binary = program("ollama/bin/ollama")
    recipe = home / "Modelfile"
    recipe.write_text(f"FROM {os.environ['LIVE_WEIGHTS']}\nPARAMETER num_thread 1\n")
    with serving([binary, "serve"], OLLAMA, home / "ollama.log", env):
        subprocess.run([binary, "create", "small", "-f", recipe], env=env, check=True, capture_output=True)
        yield OLLAMA


@pytest.fixture(scope="session")
def llama(home, ollama):
    """It serves the GGUF file that Ollama made of the weights."""
    weights = max((home / ".ollama/models/blobs").iterdir(), key=lambda blob: blob.stat().st_size)
    options = ["--alias", "small", "--threads", "1", "--parallel", "1", "--ctx-size", WINDOW, "--port", "8080"]
    with serving([program("llama/bin/llama-server"), "-m", weights, *options], f"{LLAMA}/health", home / "llama.log"):
        yield LLAMA
