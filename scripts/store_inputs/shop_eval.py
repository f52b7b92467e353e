from pathlib import Path

from rankmart.evals import Case, Score, evaluate, llm, trace

MODEL = Path("model.txt").read_text().strip()


@trace
def search(query: str) -> list[str]:
    reply = llm.call(MODEL, f"Rewrite: {query}")
    return ["a", "b"] if reply.text else []


def starts_well(output: list[str], expected: str) -> Score:
    return Score(output[0] == expected, f"Wanted {expected} first.")


evaluate(
    name="rewritten",
    cases=[
        Case(id="e1", input="couch", expected="a", relevance={"a": 3}, metadata={"size": "l"}),
        Case(id="e2", input="light", expected="b", relevance={"b": 2}, metadata={"size": "s"}),
    ],
    task=search,
    scorers=[starts_well],
    columns={"length": len},
    repeats=2,
)
