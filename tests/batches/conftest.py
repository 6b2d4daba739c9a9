"""A project of twenty cases, whose judge is one provider's batch API or each in turn."""

import pytest
from batch_runs import NAMES, PRICES, own_score
from batch_servers import AnthropicBatches, OpenAiBatches
from workspace import case


def serving(kind, project):
    with kind(own_score) as server:
        project.configure(server.judge(prices=PRICES), list(map(case, NAMES)))
        yield server


@pytest.fixture(params=[OpenAiBatches, AnthropicBatches])
def server(request, project):
    yield from serving(request.param, project)


@pytest.fixture
def openai(project):
    yield from serving(OpenAiBatches, project)
