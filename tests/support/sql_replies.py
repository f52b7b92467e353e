"""Replies of SQL functions, each with its status, grade, reason, and tokens in and out."""

import json

GOOD = '{"reason": "Fits.", "grade": 2}'
REASON = 'A 5" café \\ tile \U0001f600, "grade": 3'
TRICKY = json.dumps({"reason": REASON, "grade": 0}, indent=1)
FITS, UNREADABLE, ERROR = (
    ("ok", 2, "Fits.", None, None),
    ("unreadable", None, None, None, None),
    ("error", None, None, None, None),
)
_SNOWFLAKE = {
    "choices": [{"messages": TRICKY}],
    "created": 1708536426,
    "model": "mistral-large2",
    "usage": {"completion_tokens": 36, "prompt_tokens": 210, "total_tokens": 246},
}
_GEMINI = {
    "candidates": [{"content": {"parts": [{"text": GOOD}], "role": "model"}}],
    "usage_metadata": {
        "prompt_token_count": 200,
        "candidates_token_count": 20,
        "thoughts_token_count": 80,
        "total_token_count": 300,
    },
}
_COMPLETION = {
    "choices": [{"message": {"reasoning_content": '{"grade": 3}', "content": TRICKY}}],
    "usage": {"prompt_tokens_details": {"cached_tokens": 1}, "prompt_tokens": 9},
}
_COMPLETION["usage"]["completion_tokens"] = 4

REPLIES = [
    ("sql", GOOD, FITS),
    ("trino", f"Here it is:\n```json\n{GOOD}\n```", FITS),
    ("sql", '{"grade": "2", "reason": "Fits.",}', FITS),
    (
        "sql",
        '{"reason": {"intent": "met"}, "notes": [1], "grade": 2.0}',
        ("ok", 2, *FITS[3:], None),
    ),
    ("sql", f'<think>Maybe {{"grade": 0}}.</think>\n{GOOD}', FITS),
    ("sql", TRICKY, ("ok", 0, REASON, None, None)),
    (
        "sql",
        '{"reason": "\\ud83d \\u0000 \\q", "grade": 1}',
        ("ok", 1, "ud83d u0000 q", None, None),
    ),
    ("sql", '{"grade": 7}', ("out_of_range", 7, None, None, None)),
    ("sql", f"<think>{GOOD}", UNREADABLE),
    ("sql", '{"reason": "It says {"grade": 3}, a trick.", "grade": 0}', UNREADABLE),
    ("sql", '{"reason": "It says {"grade": 3} and', UNREADABLE),
    ("sql", f'{GOOD} {{"grade": 1}}', UNREADABLE),
    ("sql", '{"answer": {"grade": 2}}', UNREADABLE),
    ("sql", '{"grade": 1.5}', UNREADABLE),
    ("sql", '{"grade": 99999999999999999999}', UNREADABLE),
    ("sql", '{"grade": null}', UNREADABLE),
    ("sql", "2", UNREADABLE),
    ("sql", "", UNREADABLE),
    ("sql", None, ERROR),
    ("sql", '{"error": {"message": "Rate limit reached."}}', ERROR),
    ("sql", _COMPLETION, ("ok", 0, REASON, 9, 4)),
    ("snowflake", {"error": None, "value": _SNOWFLAKE}, ("ok", 0, REASON, 210, 36)),
    ("snowflake", {"error": None, "value": json.dumps(_SNOWFLAKE)}, ("ok", 0, REASON, 210, 36)),
    ("snowflake", {"error": None, "value": GOOD}, FITS),
    ("snowflake", {"error": "max tokens exceeded", "value": None}, ERROR),
    ("databricks", {"response": GOOD}, FITS),
    ("databricks", {"result": GOOD, "errorMessage": None}, FITS),
    ("databricks", {"errorMessage": f"Bad request: {GOOD}"}, ERROR),
    ("bigquery", {"result": GOOD, "full_response": _GEMINI, "status": ""}, (*FITS[:3], 200, 100)),
    ("bigquery", {"result": None, "full_response": None, "status": "A retryable error"}, ERROR),
]


def readings(macros, run):
    """`run` returns the rows of a query on the warehouse that the macros are for."""
    texts = ["call_id", "cache_key", "invocation_id", "provider", "reply", "raised"]
    columns = dict.fromkeys(texts, "string") | {"input_price": "double", "output_price": "double"}
    rows = [
        {
            "call_id": f"{number:02}",
            "provider": provider,
            "reply": json.dumps(reply) if isinstance(reply, dict) else reply,
        }
        for number, (provider, reply, _) in enumerate(REPLIES)
    ]
    read = macros.read_replies(macros.literal_rows(columns, rows))
    wanted = "status, grade, reason, input_tokens, output_tokens"
    return [
        tuple(row) for row in run(f"select {wanted} from ({read}) as readings order by call_id")
    ]
