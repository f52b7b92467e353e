"""A judge that runs a reranking model on this machine, and needs no key."""

from bisect import bisect
from collections.abc import Sequence
from importlib.util import find_spec

from rankmart.common.extras import install_command
from rankmart.judges.interface import Judge, Pair, Vote

# Logits. They only give a rough vote, which the calibrated panel replaces.
_CUTS = (-4.0, 0.0, 4.0)


class CrossEncoderJudge(Judge):
    is_free = True

    def __init__(self, model: str = "cross-encoder/ms-marco-MiniLM-L6-v2") -> None:
        self._name = model

    def _load(self) -> None:
        if not find_spec("sentence_transformers"):
            command = install_command("sentence-transformers>=5")
            raise ImportError(f"it needs the extra cross-encoder. Run: {command}")
        from sentence_transformers import CrossEncoder
        from torch.nn import Identity
        from transformers import AutoConfig

        # The library would give any other model a new scoring layer, with random weights.
        kinds = AutoConfig.from_pretrained(self._name).architectures or []
        if not any(kind.endswith(("ForSequenceClassification", "ForCausalLM")) for kind in kinds):
            raise ValueError(
                f"{self._name} is not a reranker, so its scores would be random. An embedding model"
                " will not do. Name a model such as cross-encoder/ms-marco-MiniLM-L6-v2."
            )
        self._model = CrossEncoder(self._name, activation_fn=Identity())
        if self._model.num_labels != 1:
            raise ValueError("it gives several scores for a pair, and a reranker gives one")

    def grade_batch(self, pairs: Sequence[Pair]) -> list[Vote]:
        texts = [(pair.query, _text(pair)) for pair in pairs]
        scores = self._model.predict(texts, show_progress_bar=False).tolist()
        return [Vote(bisect(_CUTS, score), f"Logit {score:.2f}.", score) for score in scores]


def _text(pair: Pair) -> str:
    document = pair.document
    return "\n".join(filter(None, [document.title, document.text, *document.fields.values()]))
