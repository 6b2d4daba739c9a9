import contextlib

import pytest
from provider import Provider


@pytest.fixture
def serve():
    """Starts providers that last as long as the test."""
    with contextlib.ExitStack() as servers:
        yield lambda *arguments, **options: servers.enter_context(Provider(*arguments, **options))
