"""Calls a judge that is a Python class."""

import json
import math
import operator
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from itertools import islice
from typing import Any

from rankmart.common.user_code import describe
from rankmart.errors import SettingsError
from rankmart.judges.caller import NOTHING_USED, Caller, Reply, Subject, Usage
from rankmart.judges.interface import Judge, Pair, Preference, Vote
from rankmart.judges.mock import MockJudge


class PythonCaller(Caller):
    reports_usage = False

    def __init__(self, judge: Judge, model: str, options: Mapping[str, str]) -> None:
        self._judge = judge
        self._options = dict(options)
        self._is_batched = type(judge).grade_batch is not Judge.grade_batch
        self._lock = threading.Lock()
        # By each pair's identity: those still to be graded, and the votes not yet asked for.
        self._expected: dict[int, Pair] = {}
        self._votes: dict[int, Vote | Exception] = {}
        self.model = model
        self.prompt_version = str(judge.version)
        self.is_free = judge.is_free
        self.kind = "mock" if isinstance(judge, MockJudge) else "live"
        self.code_version = judge._code_version if self.kind == "live" else None

    def identity(self) -> Any:
        known = {"model": self.model, "options": self._options, "version": self.prompt_version}
        # After an edit a free judge is asked again. A paid one only gets a warning.
        if self.is_free and self.kind == "live":
            return known | {"code": self.code_version or self._judge._definition_id}
        return known

    def payload(self, subject: Subject) -> Any:
        return asdict(subject)

    def worst_usage(self, subject: Subject) -> Usage | None:
        return NOTHING_USED if self.is_free else None

    def prepare(self, timeout: float) -> None:
        try:
            self._judge._load()
        except Exception as error:
            raise SettingsError(f"The judge {self.name} cannot start: {error}") from error

    def expect(self, subjects: Sequence[Subject]) -> None:
        self._expected = {id(pair): pair for pair in subjects if isinstance(pair, Pair)}

    def send(self, subject: Subject) -> Reply:
        usage = self.worst_usage(subject)
        try:
            if isinstance(subject, Pair):
                grade = self._from_batch if self._is_batched else self._judge.grade
                answer = _as_data(_fields(grade(subject), Vote))
            else:
                answer = _fields(self._judge.compare(subject), Preference)
            text = json.dumps(answer, ensure_ascii=False, default=str)
            return Reply(text, usage=usage, model_version=self.code_version)
        except Exception as error:
            return Reply(error=describe(error), usage=usage)

    def _from_batch(self, pair: Pair) -> Vote:
        """Returns a pair's vote, grading it in one batch with the pairs that will be asked next."""
        with self._lock:
            if id(pair) not in self._votes:
                self._expected.pop(id(pair), None)
                others = list(islice(self._expected, max(self._judge.batch_size - 1, 0)))
                batch = [pair, *map(self._expected.pop, others)]
                try:
                    votes = list(self._judge.grade_batch(batch))
                    if len(votes) != len(batch):
                        raise ValueError(f"{len(votes)} votes came back for {len(batch)} pairs")
                    self._votes.update(zip(map(id, batch), votes, strict=True))
                except Exception as error:
                    self._votes.update(dict.fromkeys(map(id, batch), error))
            vote = self._votes.pop(id(pair))
        if isinstance(vote, Exception):
            raise vote
        return vote


def _as_data(vote: dict[str, Any]) -> dict[str, Any]:
    """Converts NumPy's numbers, which are valid grades and scores but not JSON."""
    if not isinstance(vote["grade"], bool):
        with suppress(TypeError):
            vote["grade"] = operator.index(vote["grade"])
    if (score := vote.pop("score")) is None:
        return vote
    if not math.isfinite(score):
        raise ValueError(f"the score is {score}")
    return vote | {"score": float(score)}


def _fields(answer: Any, wanted: type) -> dict[str, Any]:
    if not isinstance(answer, wanted):
        raise TypeError(f"the judge must return a {wanted.__name__}, and returned {answer!r:.60}")
    return dict(vars(answer))
