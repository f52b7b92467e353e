"""Label Studio's JSON export: a task's `data` has the pair, and its `annotations` the votes."""

from collections.abc import Iterator

from rankmart.inputs.columns import Vocabulary
from rankmart.inputs.formats.records import Record, Records, inner
from rankmart.inputs.known.format import Format, votes_table
from rankmart.inputs.table import Table


def _is_task(record: Record) -> bool:
    return isinstance(record.get("data"), dict) and isinstance(record.get("annotations"), list)


def _votes(task: Record) -> Iterator[Record]:
    for annotation in task.get("annotations") or []:
        rater = inner(annotation, "completed_by")
        vote = {"rater": inner(rater, "email") or inner(rater, "id") or rater}
        vote |= {"is_final": inner(annotation, "ground_truth")}
        vote |= {"was_cancelled": inner(annotation, "was_cancelled")}
        for result in inner(annotation, "result") or []:
            answers = (inner(result, "value", key) for key in ("choices", "rating", "number"))
            if (answer := next((a for a in answers if a is not None), None)) is not None:
                # Several choices at once are no grade, and are refused as an unknown label.
                grade = " and ".join(map(str, answer)) if isinstance(answer, list) else answer
                yield vote | {"question": inner(result, "from_name"), "grade": grade}


def _read(records: Records, vocabulary: Vocabulary) -> Table:
    return votes_table(records, vocabulary, lambda task: task.get("data") or {}, _votes)


TASKS = Format("a Label Studio export", Records, lambda r, _: r.any_is(_is_task), _read, "qrels")
