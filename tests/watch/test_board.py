from rankmart.watch.board import Board
from rankmart.watch.messages import Began, Key, Planned, Results, Row


def row(case, text="same", **values):
    return Row(Key("it", case), text, values)


def test_changes_are_from_the_last_round_that_was_scored_and_heed_the_direction():
    board = Board()
    before = [row("a", length=5), row("b", length=5), row("c", length=5)]
    board.take(Results([], before, {}, [], is_earlier=True))
    # A round that an edit cancels leaves no trace.
    for message in (Began([]), Planned(3, {}), row("a", length=99), Began([])):
        board.take(message)
    after = [row("a", length=0), row("b", length=7), row("c", "another input", length=9)]
    for message in (Planned(3, {"length": False}), *after):
        board.take(message)

    assert [board.change(each, "length") for each in after] == [-5, 2, None]
    assert [each.key.query_id for each in board.matching("", failures_only=True)] == ["b"]
