import pytest

from support.llm_server import Response, failure, unsupported


@pytest.mark.parametrize("parameter", ["temperature", "max_tokens", "response_format"])
def test_a_rejected_parameter_is_dropped_once_and_remembered(judging, server, parameter, capsys):
    server.respond = lambda request: unsupported(parameter) if parameter in request.body else None
    assert set(judging.statuses(10)) == {"ok"}
    assert set(judging.statuses(20)) == {"ok"}
    assert [parameter in request.body for request in server.requests] == [True] + [False] * 20
    assert ("max_completion_tokens" in server.requests[-1].body) == (parameter == "max_tokens")
    assert capsys.readouterr().err.count(f"judge rejects {parameter}") == 1


def test_a_server_without_schemas_is_asked_for_plain_json(judging, server):
    server.script(failure(400, "'response_format' of type 'json_schema' is not supported."))
    assert judging.statuses() == ["ok"]
    formats = [request.body["response_format"]["type"] for request in server.requests]
    assert formats == ["json_schema", "json_object"]


def test_one_bad_value_does_not_cost_later_judges_the_parameter(judging, server):
    server.script(failure(400, "Invalid 'temperature': above the maximum.", param="temperature"))
    judging(judge=server.spec(temperature=5))
    judging()
    assert [request.body.get("temperature") for request in server.requests] == [5, None, 0]


def test_an_error_that_quotes_the_request_is_read_by_its_own_words(judging, server):
    def respond(request):
        fault = {"loc": ["body", "messages"], "msg": "Not allowed", "input": request.body}
        return Response({"detail": [fault]}, 422) if request.number == 1 else None

    server.respond = respond
    assert judging.statuses([{"title": "Toy car, unknown model"}, {}]) == ["failed", "ok"]
    assert "max_tokens" in server.requests[-1].body
