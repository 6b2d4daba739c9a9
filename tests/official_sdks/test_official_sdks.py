"""The providers' own SDKs accept the scripted batch servers, so the tests that use those rest on the real APIs."""

import subprocess
from pathlib import Path

import pytest
from environments import python_with

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def python():
    """Of an environment with the SDKs, which is made once."""
    return python_with("official-sdks", HERE / "requirements.txt")


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_sdk_takes_a_batch_from_start_to_end(python, provider):
    # With no proxy, key or tracing from the environment.
    env = {
        "PYTHONPATH": str(HERE.parent / "support"),
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    env |= {"OTEL_SDK_DISABLED": "true", "ANTHROPIC_OPEN_TELEMETRY": "false"}
    done = subprocess.run([python, HERE / f"drive_{provider}.py"], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr[-4000:]
