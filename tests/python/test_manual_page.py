"""The examples of docs/python.md run in order, and the package is as light as that page says."""

import re
import subprocess
import sys

from gating import OUTPUTS, release
from workspace import SOURCE

import assize


def test_the_examples_run(project):
    project.assize("init")
    page = (SOURCE / "docs/python.md").read_text()
    # A block that starts with a file's name is that file, and has a test of its own.
    blocks = [block for block in re.findall(r"(?ms)^```python\n(.*?)^```$", page) if not re.match(r"# \S+\.py", block)]
    names = {"outputs": release(160), "ask_people": lambda sheet: sheet["output"] == OUTPUTS[1]}
    for block in blocks:
        exec(block, names)
    assert names["failures"] == ["b"]
    assert names["release"].verdict == "pass"
    assert names["result"].metrics["faithfulness"].mean == 0.8


def test_every_function_can_be_awaited():
    functions = {name for name in assize.__all__ if getattr(getattr(assize, name), "__wrapped__", None)}
    assert {"run", "grade"} <= functions <= set(dir(assize.aio))


def test_a_run_imports_no_heavy_module(project):
    project.configure()
    script = "import sys, assize; assize.run([{'output': 'x'}]).evidence; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "assize" in loaded
    assert {"pandas", "numpy", "pyarrow", "asyncio", "logging", "inspect"}.isdisjoint(loaded)
