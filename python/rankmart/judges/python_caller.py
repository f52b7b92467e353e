"""Calls a judge that is a Python class."""

import json
import operator
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from rankmart.common.user_code import describe
from rankmart.judges.caller import NOTHING_USED, Caller, Reply, Subject, Usage
from rankmart.judges.interface import Judge, Pair, Preference, Vote
from rankmart.judges.mock import MockJudge


class PythonCaller(Caller):
    reports_usage = False

    def __init__(self, judge: Judge, model: str, options: Mapping[str, str]) -> None:
        self._judge = judge
        self._options = dict(options)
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

    def send(self, subject: Subject) -> Reply:
        usage = self.worst_usage(subject)
        try:
            if isinstance(subject, Pair):
                answer: dict[str, Any] = _fields(self._judge.grade(subject), Vote)
                # numpy's integers are grades too, but not JSON.
                if not isinstance(answer["grade"], bool):
                    with suppress(TypeError):
                        answer["grade"] = operator.index(answer["grade"])
            else:
                answer = _fields(self._judge.compare(subject), Preference)
            text = json.dumps(answer, ensure_ascii=False, default=str)
            return Reply(text, usage=usage, model_version=self.code_version)
        except Exception as error:
            return Reply(error=describe(error), usage=usage)


def _fields(answer: Any, wanted: type) -> dict[str, Any]:
    if not isinstance(answer, wanted):
        raise TypeError(f"the judge must return a {wanted.__name__}, and returned {answer!r:.60}")
    return dict(vars(answer))
