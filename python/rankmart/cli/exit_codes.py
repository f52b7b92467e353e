FAILED = 1
BAD_INPUT = 2
INCOMPLETE = 3
INTERRUPTED = 130


def gravest(codes: list[int]) -> int:
    return next((code for code in (BAD_INPUT, FAILED, INCOMPLETE) if code in codes), 0)
