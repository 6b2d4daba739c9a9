from pathlib import Path

import pytest
from sdk import shell


@pytest.fixture(scope="session")
def written(tmp_path_factory):
    """What write_files.py had version 0.1.0 write."""
    folder = tmp_path_factory.mktemp("written")
    shell("tar", "-xf", Path(__file__).with_name("written.tar.xz"), "-C", folder)
    return folder
