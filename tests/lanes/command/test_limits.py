"""A plugin that takes a thread for each call, under the system's limits."""

import pytest
from workspace import SANITIZED, assert_names, case, numbers, within_a_gigabyte


@pytest.mark.skipif(SANITIZED, reason="a sanitizer reserves terabytes of addresses")
def test_a_lane_with_too_few_addresses_says_how_many_calls_it_makes(project):
    judge = {"adapter": "command", "command": ["sh", "-c", """sleep 0.3; echo '{"score": 1}'"""], "concurrency": 1000}
    project.configure(judge, [case(f"c{number}") for number in range(300)])
    run = project.run(preexec_fn=within_a_gigabyte)
    assert run.metric["scored"] == run.lane["calls"] == 300
    warning = next(line for line in run.err.splitlines() if "ulimit -v" in line)
    assert_names(warning, "main", 1000)
    assert 64 <= numbers(warning)[0] < 128
