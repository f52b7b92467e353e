"""Retrieves products and answers from them. The retrieval and the answer are both scored.

    rankmart run examples/rag_eval.py
    N_SOURCES=1 rankmart run examples/rag_eval.py
    rankmart compare

The model is `mock` unless MODEL names another, such as gpt-4o-mini.
"""

import os

from catalogue import PRODUCTS, search

from rankmart.evals import Answer, Case, evaluate, llm
from rankmart.evals.scorers import contains, faithfulness

MODEL = os.environ.get("MODEL", "mock")
N_SOURCES = int(os.environ.get("N_SOURCES", "5"))


def answer(question: str) -> Answer:
    found = search(question, text_weight=0.1, k=N_SOURCES)
    sources = [f"{product['title']}: {product['text']}" for product in found]
    messages = [
        {"role": "system", "content": "Answer from these sources, with the product's full name."},
        {"role": "user", "content": "\n".join([*sources, question])},
    ]
    return Answer(llm.call(MODEL, messages, temperature=0).text, results=found)


evaluate(
    name="rag",
    cases=[
        Case(
            id=product["doc_id"],
            input=f"Which product fits this? {product['text']}",
            expected=product["title"],
            relevance={product["doc_id"]: 3},
        )
        for product in PRODUCTS[::7]
    ],
    task=answer,
    scorers=[contains, faithfulness(model=MODEL)],
)
