"""Grades recorded outputs with Inspect's cache on, and its display and live logging off."""

import json
import sys

import inspect_ai
from inspect_ai.dataset import Sample, json_dataset
from inspect_ai.model import GenerateConfig, ModelOutput, get_model
from inspect_ai.scorer import model_graded_qa
from inspect_ai.solver import solver

path, model, rubric, concurrency = sys.argv[1:]

# The default template holds a random code, with which the cache would never be hit.
TEMPLATE = "Question: {question}\n\nReply: {answer}\n\nCriterion: {criterion}\n\n{instructions}"


def sample(case):
    return Sample(id=case["id"], input=case["input"], target=rubric, metadata={"output": case["output"]})


@solver
def recorded_output():
    async def solve(state, generate):
        state.output = ModelOutput.from_content("recorded", state.metadata.pop("output"))
        return state

    return solve


config = GenerateConfig(max_connections=int(concurrency), cache=True)
grader = get_model(f"openai/{model}", config=config, responses_api=False)
scorer = model_graded_qa(TEMPLATE, model=grader)
task = inspect_ai.Task(json_dataset(path, sample), solver=recorded_output(), scorer=scorer)
(log,) = inspect_ai.eval(
    task, model=grader, max_samples=int(concurrency), display="none", log_realtime=False, score_display=False
)
if log.error:
    sys.exit(log.error.traceback)
(score,) = log.results.scores
print(json.dumps({"scored": score.scored_samples, "accuracy": score.metrics["accuracy"].value}))
