import pytest
from sdk import shell
from workspace import BUILD


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """An installation of the build under test, moved after it was installed."""
    folder = tmp_path_factory.mktemp("installed")
    shell("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")
