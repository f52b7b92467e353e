"""Answers questions about products: a search, a call for each result, and one to choose.

    rankmart run examples/answers_eval.py
    rankmart show answers p001
    N_SOURCES=1 rankmart run examples/answers_eval.py
    rankmart compare

The model is `mock` unless MODEL names another, such as gpt-4o-mini.
"""

import asyncio
import os

from catalogue import PRODUCTS, search

from rankmart.evals import Case, evaluate, llm, trace
from rankmart.evals.scorers import contains, factuality

MODEL = os.environ.get("MODEL", "mock")
N_SOURCES = int(os.environ.get("N_SOURCES", "3"))


async def ask(instruction: str, lines: list[str], question: str) -> str:
    messages = [
        {"role": "system", "content": instruction},
        {"role": "user", "content": "\n".join([*lines, question])},
    ]
    return (await llm.acall(MODEL, messages, temperature=0)).text


@trace
async def take_note(product: dict[str, str], question: str) -> str:
    facts = f"{product['title']}: {product['text']}"
    return await ask("Note the product's name and what bears on the question.", [facts], question)


async def answer(question: str) -> str:
    with trace("search", input=question) as span:
        found = search(question, text_weight=0.1, k=N_SOURCES)
        span.output = [product["doc_id"] for product in found]
    notes = await asyncio.gather(*(take_note(product, question) for product in found))
    return await ask("Answer from these notes, with the product's full name.", notes, question)


evaluate(
    name="answers",
    cases=[
        Case(
            id=product["doc_id"],
            input=f"Which product fits this? {product['text']}",
            expected=product["title"],
            metadata={"category": product["category"]},
        )
        for product in PRODUCTS[::7]
    ],
    task=answer,
    scorers=[contains, factuality(model=MODEL)],
    columns={"words": lambda output: len(output.split())},
)
