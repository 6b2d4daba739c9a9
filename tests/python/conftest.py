import os

import pytest
from workspace import Workspace


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty project in the current folder. This process and its children use the built executable."""
    workspace = Workspace(tmp_path)
    workspace.env["ASSIZE_PROGRAM"] = str(workspace.program)
    for name in os.environ.keys() - workspace.env.keys():
        monkeypatch.delenv(name)
    for name, value in workspace.env.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    return workspace
