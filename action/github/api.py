"""GitHub's API, with the token that the action was given."""

import os

from web import Api, ApiError

from .runner import github


def repository_api() -> Api:
    return Api(f"{github('api_url')}/repos/{github('repository')}", os.environ["INPUT_TOKEN"])


def own_login() -> str:
    """From GraphQL, because REST's /user refuses a workflow's token."""
    reply = Api(github("graphql_url"), os.environ["INPUT_TOKEN"]).call("POST", "", {"query": "{ viewer { login } }"})
    if not reply.get("data"):
        raise ApiError(f"GitHub did not say whose token this is: {reply.get('errors')}")
    return str(reply["data"]["viewer"]["login"])
