"""Prints the score of every case, judging `concurrency` of them at a time.

This is deepeval's leanest way that we found. GEval is given its steps, so that it makes one call a case. `a_measure`
stands in for `evaluate`, which keeps a test run. All calls share one HTTP client, where deepeval would build one for
each.
"""

import asyncio
import json
import os
import sys

from deepeval.metrics import GEval
from deepeval.models import OpenAIModel
from deepeval.test_case import LLMTestCase, SingleTurnParams
from openai import DefaultAsyncHttpxClient

path, model_name, rubric, concurrency = sys.argv[1:]
model = OpenAIModel(model_name, base_url=os.environ["OPENAI_BASE_URL"], async_http_client=DefaultAsyncHttpxClient())
scores = []


async def judge_the_rest(lines):
    shown = [SingleTurnParams.INPUT, SingleTurnParams.ACTUAL_OUTPUT]
    metric = GEval("accuracy", shown, evaluation_steps=[rubric], model=model, strict_mode=True)
    for case in map(json.loads, lines):
        subject = LLMTestCase(input=case["input"], actual_output=case["output"])
        scores.append(await metric.a_measure(subject, _show_indicator=False))


async def main():
    with open(path, "rb") as lines:
        await asyncio.gather(*(judge_the_rest(lines) for _ in range(int(concurrency))))


asyncio.run(main())
print(json.dumps(scores))
