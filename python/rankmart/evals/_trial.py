"""One repeat of one case: the task, then its scorers and columns."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from rankmart.common.user_code import describe
from rankmart.evals._cases import Case
from rankmart.evals._definition import Eval
from rankmart.evals._model_client import ModelClient
from rankmart.evals._ranking import Answer, Hit, ShapeError, read_ranking
from rankmart.evals._results import ScoreResult, SpanKind, TrialResult, total_use
from rankmart.evals._scoring import Scorer, binding, checked_score
from rankmart.evals._threads import Executor, GivenUpError
from rankmart.evals._tracing import PLACE, Place, Step, Trace
from rankmart.evals._values import as_text, digest, own_copy, plain, text_or_none


class _Output(NamedTuple):
    value: Any
    text: str | None
    ranking: tuple[Hit, ...] | None
    # The results of an Answer.
    context: list[Any] | None


class Trial:
    def __init__(
        self,
        definition: Eval,
        case: Case,
        repeat_number: int,
        model_client: ModelClient,
        executor: Executor,
        seconds: float,
    ) -> None:
        self._eval = definition
        self._case = case
        self._model_client = model_client
        self._executor = executor
        self._seconds = seconds
        self._trace = Trace(str(case.id), repeat_number)
        self._steps: list[Step] = []
        self.wrong_shape: str | None = None

    def run(self) -> TrialResult:
        case, task = self._case, self._eval.task
        texts: dict[str, Any] = {
            "case_digest": digest(case.input),
            "input": as_text(case.input),
            "expected": text_or_none(case.expected),
        }
        name = getattr(task, "__name__", "task")
        running = partial(task, own_copy(case.input))
        output, error = self._step("task", name, case.input, running, self._read_output)

        columns: dict[str, Any] = {}
        column_errors: dict[str, str] = {}
        if error:
            scores = [ScoreResult(scorer=s.name, status="task_failed") for s in self._eval.scorers]
        else:
            scores = [self._score(scorer, output) for scorer in self._eval.scorers]
            for column, function in self._eval.columns.items():
                running = partial(self._call, function, f"the column {column}", output)
                columns[column], fault = self._step("span", column, None, running, _twice_plain)
                column_errors |= {column: fault} if fault else {}

        spans = self._trace.results()
        calls = [span for span in spans if span.is_cached is not None]
        return TrialResult(
            eval_name=self._eval.name,
            query_id=str(case.id),
            repeat_number=self._trace.repeat_number,
            output=None if error else output.text,
            status="failed" if error else "ok",
            error=error,
            ranking=None if error else output.ranking,
            scores=tuple(scores),
            columns=columns,
            column_errors=column_errors,
            spans=spans,
            latency_ms=spans[0].latency_ms,
            n_calls=len(calls),
            n_cached_calls=sum(bool(call.is_cached) for call in calls),
            n_unanswered_calls=sum(step.n_unanswered for step in self._steps),
            **texts,
            **total_use(calls),
        )

    def _read_output(self, value: Any) -> tuple[_Output, Any]:
        context = None
        if isinstance(value, Answer):
            value, context = value.answer, list(value.results)
        try:
            ranked = value if context is None else context
            ranking = read_ranking(ranked) if self._eval.is_ranking else None
        except ShapeError as error:
            self.wrong_shape = str(error)
            raise ValueError(str(error)) from None
        text = text_or_none(value)
        return _Output(value, text, ranking, context), text

    def _call(self, function: Callable[..., Any], what: str, output: _Output) -> Any:
        return binding(function, what, output.context)(output.value, self._case)

    def _score(self, scorer: Scorer, output: _Output) -> ScoreResult:
        def read(returned: Any) -> tuple[Any, Any]:
            score = checked_score(returned)
            return score, score.value

        running = partial(self._call, scorer.function, f"the scorer {scorer.name}", output)
        score, error = self._step("scorer", scorer.name, None, running, read)
        result = partial(ScoreResult, scorer=scorer.name, uses_llm=self._steps[-1].has_called)
        if error:
            return result(status="error", reason=error)
        status = "declined" if score.value is None else "ok"
        return result(status=status, value=score.value, reason=score.reason)  # type: ignore[arg-type]

    def _step(
        self,
        kind: SpanKind,
        name: str,
        given: Any,
        function: Callable[[], Any],
        read: Callable[[Any], tuple[Any, Any]],
    ) -> tuple[Any, str | None]:
        """Runs a step, and returns its result or error.

        `read` gives the result and its trace text.
        """
        step = Step(self._trace, self._model_client)
        self._steps.append(step)
        span = self._trace.start(None, kind, name, given)
        token = PLACE.set(Place(step, span))
        result, shown, error = None, None, None
        try:
            shown = self._executor.call(function, self._seconds)
            result, shown = read(shown)
        except GivenUpError as given_up:
            error = str(given_up)
        # On this thread even SystemExit can only have come from the user's code.
        except BaseException as raised:
            error = describe(raised)
        finally:
            step.is_over = True
            PLACE.reset(token)
        error = step.held_back or error
        span.finish(shown, error)
        return (None if error else result), error


def _twice_plain(value: Any) -> tuple[Any, Any]:
    return plain(value), value
