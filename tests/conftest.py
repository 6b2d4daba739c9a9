import pytest
from workspace import Workspace


@pytest.fixture
def project(tmp_path):
    """An empty project folder, and the means to run Assize in it."""
    return Workspace(tmp_path)
