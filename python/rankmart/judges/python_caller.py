"""Calls a judge that is a Python class."""

import json
import operator
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from rankmart.judges.caller import NOTHING_USED, Caller, Reply, Subject, Usage
from rankmart.judges.interface import Judge, Pair
from rankmart.judges.mock import MockJudge


class PythonCaller(Caller):
    def __init__(self, judge: Judge, model: str, options: Mapping[str, str]) -> None:
        self._judge = judge
        self._options = dict(options)
        self.model = model
        self.prompt_version = str(judge.version)
        self.is_free = judge.is_free
        self.kind = "mock" if isinstance(judge, MockJudge) else "live"

    def identity(self) -> Any:
        return {"model": self.model, "options": self._options, "version": self.prompt_version}

    def payload(self, subject: Subject) -> Any:
        return asdict(subject)

    def worst_usage(self, subject: Subject) -> Usage | None:
        return NOTHING_USED if self.is_free else None

    def send(self, subject: Subject) -> Reply:
        usage = self.worst_usage(subject)
        try:
            if isinstance(subject, Pair):
                answer: dict[str, Any] = asdict(self._judge.grade(subject))
                # numpy's integers are grades too, but not JSON.
                if not isinstance(answer["grade"], bool):
                    with suppress(TypeError):
                        answer["grade"] = operator.index(answer["grade"])
            else:
                answer = asdict(self._judge.compare(subject))
            return Reply(json.dumps(answer, ensure_ascii=False, default=str), usage=usage)
        except Exception as error:
            return Reply(error=f"{type(error).__name__}: {error}", usage=usage)
