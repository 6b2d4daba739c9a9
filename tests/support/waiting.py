"""Waiting for what another process does."""

import time


def wait_for(condition, seconds=30):
    """Gives the condition's first true result."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result
