"""Evaluates Python functions case by case. These names, `llm` and `scorers` are public."""

from rankmart.evals import llm, scorers
from rankmart.evals._cases import QUERIES, Case
from rankmart.evals._evaluate import evaluate
from rankmart.evals._ranking import Answer
from rankmart.evals._scoring import Score, scorer
from rankmart.evals._tracing import Span, trace

__all__ = [
    "QUERIES",
    "Answer",
    "Case",
    "Score",
    "Span",
    "evaluate",
    "llm",
    "scorer",
    "scorers",
    "trace",
]
