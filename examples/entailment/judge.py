"""A faithfulness judge that needs no key: a small model says whether the context entails each sentence."""

import re

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

import assize

# The revision is part of this file, and so of the fingerprint: other weights make a gate stale.
MODEL = "cross-encoder/nli-deberta-v3-xsmall"
REVISION = "a150876415327c80daeff35ca6f68f5ed8cf5c24"

# In tokens. The model can read 512, but it learnt from short texts and overlooks a fact in a long one.
WINDOW = 64
LONGEST_SENTENCE = 256

tokenizer = AutoTokenizer.from_pretrained(MODEL, revision=REVISION)
model = AutoModelForSequenceClassification.from_pretrained(MODEL, revision=REVISION).eval()


def support(passage: str, sentence: str) -> float:
    """The chance of entailment by the best of the overlapping windows that cover the whole passage."""
    length = len(tokenizer.tokenize(sentence))
    if length > LONGEST_SENTENCE:
        raise ValueError(f"the output has a sentence of {length} tokens, which is too long for the model")
    window = max(WINDOW, 2 * length)
    windows = tokenizer(
        passage,
        sentence,
        truncation="only_first",
        max_length=window + length + tokenizer.num_special_tokens_to_add(pair=True),
        stride=window // 2,
        return_overflowing_tokens=True,
    )
    with torch.inference_mode():
        chances = [model(torch.tensor([tokens])).logits[0].softmax(0) for tokens in windows["input_ids"]]
    return max(float(chance[model.config.label2id["entailment"]]) for chance in chances)


@assize.judge
def faithful(output: str, context: str | list[str]) -> tuple[float, str]:
    passages = [context] if isinstance(context, str) else context
    sentences = [part for part in re.split(r"(?<=[.!?])\s+|\n", output) if any(map(str.isalpha, part))]
    if not sentences:
        return 0, "The output says nothing."
    scores = [max((support(passage, sentence) for passage in passages), default=0) for sentence in sentences]
    score, weakest = min(zip(scores, sentences, strict=True))
    return score, f"Least supported: {weakest}"
