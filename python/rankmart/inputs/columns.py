"""Which of a file's columns means what."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache

from rankmart.inputs.dataset import Kind
from rankmart.inputs.table import Table, listing

# Each role has tiers of aliases, split by "|". Our own name comes first, then the first tier with a
# match. Two matches in one tier are ambiguous.
_QUERY_ID = "qid question_id topic_id query_no query_number"
_QUERY_TEXT = "query | search_term search_query query_string question keyword keywords q"
_DOC_ID = (
    "docno document_id product_id pid corpus_id passage_id item_id did | sku asin"
    " | product_uid doc_uid document_uid item_uid"
)
_TITLE = "product_title doc_title | name product_name"
_TEXT = "doc_text contents content body passage | description product_description abstract"
_GRADE = (
    "relevance rating label rel judgment judgement relevant relevance_grade relevance_label "
    "relevance_score relevance_rating esci_label | score"
)
_RATER = (
    "rater_id rater_name annotator annotator_id assessor assessor_id judge judge_id labeler "
    "labeller reviewer worker_id | user_email | user user_id"
)
_PAIR = {
    "query_id": _QUERY_ID,
    "query_text": _QUERY_TEXT,
    "doc_id": _DOC_ID + " | id doc document product item | url",
    "language": "lang | locale",
    "information_need": "",
    "title": _TITLE,
    "text": _TEXT,
    "data_date": "",
}
PAIR_ROLES = tuple(_PAIR)
DOCUMENTS = "(doc|document|passage|product|item|context|chunk|node)?(ids?|s)?"
RELEVANT = re.compile(f"(relevant|positive|expected|gold|groundtruth|reference){DOCUMENTS}|posids")
ROLES: dict[Kind, dict[str, str]] = {
    "runs": _PAIR
    | {
        "score": "similarity sim relevance_score retrieval_score",
        "rank": "position pos ranking | doc_position doc_rank result_position result_rank",
        "system_name": "system",
        "run_tag": "run_name | run_id run",
        "status": "",
        "error": "",
        "latency_ms": "",
        "engine_score": "",
        "doc_fields": "",
    },
    "qrels": _PAIR
    | {
        "grade": _GRADE,
        "final_grade": "final_rating final_label final_relevance final_judgment final_judgement "
        "consensus adjudicated",
        "is_final": "",
        "rater": _RATER,
        "raters": "",
    },
    "judgments": _PAIR
    | {"grade": _GRADE, "judge_name": "judge judge_id | model llm | rater annotator", "raters": ""},
    "pairs": _PAIR,
    "clicks": {
        "query_id": _QUERY_ID,
        "query_text": _QUERY_TEXT + " user_query",
        "doc_id": _PAIR["doc_id"],
        "position": "rank pos ordinal | doc_position result_position",
        "clicked": "click is_clicked is_click was_clicked",
        "impressions": "n_impressions impression_count views",
        "clicks": "n_clicks click_count",
        "search_id": "request_id serp_id",
        "system_name": "system variant | arm",
        "data_date": "event_date search_date | date day | timestamp event_timestamp event_time",
        "page": "page_number page_num page_no page_index page_nr result_page results_page",
        "page_size": "per_page hits_per_page results_per_page",
        "conversion": "converted conversions is_converted | purchased ordered",
    },
    "queries": {
        "query_id": _QUERY_ID + " | id",
        "query_text": _QUERY_TEXT + " | text | title",
        "language": "lang | locale",
        "weight": "",
        "data_date": "",
    },
    "docs": {
        "doc_id": _DOC_ID + " | id | url",
        "title": _TITLE,
        "text": _TEXT + " | doc document",
        "data_date": "",
    },
}
ROLES["audit"] = ROLES["qrels"]
ROLES["click_events"] = {
    r: ROLES["clicks"][r] for r in ("search_id", "doc_id", "clicked", "conversion")
}
# What a run's status column may say.
FAILED_WORDS = ("failed", "fail", "failure", "error", "timeout")
OK_WORDS = ("ok", "success", "succeeded", "done", "completed", "empty", "200")
# Files often have several of these columns. They only describe, so the first match is taken.
DESCRIPTIVE = ("title", "text", "language", "information_need")

_PERSON = "(rater|agent|annotator|judge|assessor|reviewer|labell?er|worker|expert)([0-9]+|[a-e])"
_VOTE = "(rating|grade|label|relevance|judge?ment|vote)"
_RATER_COLUMN = re.compile(f"{_PERSON}({_VOTE}|score)?|{_VOTE}([0-9]+|{_PERSON})")
# The names of columns that could fill a role in place of the one chosen.
_ANY_ID = r".*(id|_no|_nr|number|code|key)|docno|sku|asin|ur[il]|isbn|upc|ean|gtin|slug"
_RIVALS = {
    "query_id": r"qid|(query|question|topic)\W?_?(id|no|number)",
    "doc_id": r"_?id|pid|did|sku|asin|(doc|document|product|item|passage|corpus)\W?_?(u?id|no)",
    "score": r".*(score|similarity|distance)",
    "rank": r".*(rank|ranking|position)|pos",
    "grade": f".*{_VOTE}|rel|relevant|score",
}


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """`Query ID`, `query-id` and `queryId` are one name."""
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()


@dataclass(frozen=True)
class Vocabulary:
    """The column names that one kind of input understands, with the user's mappings."""

    kind: Kind
    mapped: Mapping[str, str]

    @classmethod
    def of(cls, kind: Kind, columns: Mapping[str, str]) -> "Vocabulary":
        mapped = {role: columns.get(f"{kind}.{role}", columns.get(role)) for role in ROLES[kind]}
        # An audit is read as gold labels are.
        read_as: Kind = "qrels" if kind == "audit" else kind
        return cls(read_as, {role: theirs for role, theirs in mapped.items() if theirs})

    def candidates(self, names: Iterable[str]) -> dict[str, list[str]]:
        """Returns the best column names for each role that the names can fill."""
        names = list(names)
        found: dict[str, list[str]] = {}
        for role, theirs in self.mapped.items():
            wanted = [part.strip() for part in theirs.split(",")] if role == "raters" else [theirs]
            if matches := [
                n for w in wanted for n in ([w] if w in names else _matches(names, [w]))
            ]:
                found[role] = matches
        # A text that serves as the id is still the text.
        taken = {name for role in found if role != "query_id" for name in found[role]}
        all_keys = set(map(name_key, names))
        for role, aliases in ROLES[self.kind].items():
            if (
                role in found
                or role == "raters"
                or all(map(all_keys.isdisjoint, _tiers(role, aliases)))
            ):
                continue
            as_id = [] if role == "query_text" else found.get("query_id", [])
            free = [name for name in names if name not in taken and name not in as_id]
            keys = set(map(name_key, free))
            best = next((tier for tier in _tiers(role, aliases) if tier & keys), set())
            if matches := [name for name in free if name_key(name) in best]:
                found[role] = matches
                taken.update(matches)
        self._add_by_context([name for name in names if name not in taken], found)
        return found

    def _add_by_context(self, free: list[str], found: dict[str, list[str]]) -> None:
        """Adds the names whose meaning depends on the other columns, such as a product's `tag`."""
        extra: dict[str, list[str]] = {}
        if "doc_id" in found and "query_text" not in found:
            extra["query_id"] = _matches(free, ["topic"])
        if self.kind == "qrels" and "grade" not in found:
            extra["doc_id"] = [n for n in free if RELEVANT.fullmatch(name_key(n))]
            extra["doc_id"] = extra["doc_id"] or _matches(free, ["doc_ids"])
        if self.kind == "runs" and _matches(free, ["q0", "iter"]):
            extra["run_tag"] = _matches(free, ["tag"])
        if "raters" in ROLES[self.kind] and not ("grade" in self.mapped and "grade" in found):
            extra["raters"] = [name for name in free if _RATER_COLUMN.fullmatch(name_key(name))]
            if self.kind == "qrels" and (extra["raters"] or "raters" in found):
                extra["final_grade"] = _matches(free, ["final", "final_score"])
        for role, matches in extra.items():
            if matches:
                found.setdefault(role, matches)

    def missing(self, names: Iterable[str]) -> list[str]:
        """The roles that this kind cannot do without, and that none of the names fills."""
        found = self.candidates(names)
        query = (
            ("search_id", "search_id")
            if self.kind == "click_events"
            else ("query_id", "query_text")
        )
        needs = [] if self.kind == "docs" else [query]
        if self.kind != "queries":
            needs.append(("doc_id", "doc_id"))
        lacking = [roles[0] for roles in needs if not found.keys() & roles]
        if "grade" in ROLES[self.kind] and not found.keys() & {"grade", "final_grade", "raters"}:
            lacking.append("grade")
        return lacking + ["position"] * (self.kind == "clicks" and "position" not in found)

    def missing_text(self, names: Sequence[str]) -> str:
        lacking = self.missing(names)
        flags = " ".join(f"--column {role}=NAME" for role in lacking)
        raters = ", or --column raters=NAME,NAME for a column per rater" * ("grade" in lacking)
        claimed = [role for role, theirs in self.mapped.items() if _matches(names, [theirs])]
        scope = ""
        if claimed:
            scope = f" To map a column of one input only, write --column KIND.{claimed[0]}=NAME."
        return (
            f"found no column for {' or '.join(lacking)} of the {self.kind} among "
            f"{listing(filter(None, names))}. Say which it is with {flags}{raters}.{scope}"
        )

    def unclear_header_text(self, names: Sequence[str]) -> str:
        if self.missing(names):
            return self.missing_text(names)
        return "cannot tell the header from the data. Put a row that names every column on top."

    def resolve(self, table: Table) -> tuple[dict[str, str], list[str]]:
        """Each role's column in the table, and its per-rater columns."""
        names = table.names
        for role, theirs in self.mapped.items():
            is_action = table.fixed_columns and self.kind == "clicks"
            if not (is_action or _matches([*names, *table.keys], [theirs, *theirs.split(",")])):
                table.note(absent_column_text(role, theirs))
        if table.fixed_columns:
            # The one mapping that means something here says that the scores give no order.
            unordered = (
                {"score": "engine_score"} if self.mapped.get("engine_score") == "score" else {}
            )
            return {unordered.get(name, name): name for name in names}, []
        if self.missing(names):
            raise table.error(self.missing_text(names))
        found = self.candidates(names)
        raters = found.pop("raters", [])
        if self.kind != "clicks":
            found.pop("data_date", None)
        for role, matches in found.items():
            needless = role == "query_text" and "query_id" in found
            if len(matches) > 1 and role not in DESCRIPTIVE and not needless:
                raise table.error(
                    f"the columns {listing(matches)} could each be the {role}. "
                    f"Choose one, as in --column {role}={matches[0]}."
                )
        roles = {role: matches[0] for role, matches in found.items()}
        self._note_surprises(table, roles, raters)
        if "grade" in roles and "grade" not in self.mapped:
            _check_is_no_run(table, roles["grade"], [*roles.values(), *raters])
        self._note_rivals(table, roles, raters)
        return roles, raters

    def _note_surprises(self, table: Table, roles: dict[str, str], raters: list[str]) -> None:
        """Adds a note if --column, which applies to every file, has hidden a column with our own
        name.
        """
        for role, theirs in self.mapped.items():
            if role == "raters":
                absent = [n for n in theirs.split(",") if not _matches(raters, [n])]
                if absent and len(absent) <= theirs.count(","):
                    raise table.error(
                        f"has no column {listing(absent)}. Correct the names in --column raters=."
                    )
            elif _matches(table.names, [theirs]) and _matches(table.names, [role]) not in (
                [],
                [roles.get(role)],
            ):
                table.note(f"{role} is read from {theirs!r} as --column says, not from {role!r}.")

    def _note_rivals(self, table: Table, roles: dict[str, str], raters: list[str]) -> None:
        """Says where another column could have been the id, the order or the grade."""
        unused = [name for name in table.names if name not in (*roles.values(), *raters)]
        for role, pattern in _RIVALS.items():
            is_order = role in ("score", "rank")
            read = roles.get(role) or (is_order and (roles.get("score") or roles.get("rank")))
            if not read or self.mapped.keys() & ({"score", "rank"} if is_order else {role}):
                continue
            if role.endswith("_id") and name_key(read) in ("id", "url"):
                pattern = _ANY_ID
            if rivals := [name for name in unused if re.fullmatch(pattern, field_name(name))]:
                # A rank gives the order only where no score does.
                flags = f"--column {shlex.quote(f'{role}={rivals[0]}')}"
                if role == "rank" and "score" in roles:
                    flags += f" --column {shlex.quote('engine_score=' + roles['score'])}"
                table.note(
                    f"the {'order' if is_order else role} is read from {read!r}, not"
                    f" {listing(rivals)}. To use another column, write {flags}."
                )


def absent_column_text(role: str, theirs: str) -> str:
    return f"has no column {theirs!r}, which --column names as the {role}."


def _check_is_no_run(table: Table, name: str, used: list[str]) -> None:
    unused = [other for other in table.names if other not in used]
    if name_key(name) == "score" and _matches(unused, ["rank"]) and not any(map(_is_grade, used)):
        raise table.error(
            "has a rank and a score, as a run does. Give it as --run, or if the scores are "
            f"grades, say so with --column grade={name}."
        )


def _is_grade(name: str) -> bool:
    return re.search(f"{_VOTE}$", name_key(name)) is not None


@cache
def _tiers(role: str, aliases: str) -> list[set[str]]:
    """The keys of a role's names, best first."""
    return [set(map(name_key, tier.split())) for tier in [role, *aliases.split("|")]]


def _matches(names: Iterable[str], wanted: Iterable[str]) -> list[str]:
    keys = {name_key(name) for name in wanted}
    return [name for name in names if name_key(name) in keys]


def field_name(column: str) -> str:
    """Returns the name that a column without a role has in segments and prompts."""
    return "_".join(column.lower().split())
