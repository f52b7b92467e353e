"""Hashes and reads the next files while the last one is being stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack

from rankmart.inputs import Dataset, Kind, ReadOptions, Source, digest, read


def digests_and_datasets(
    sources: Sequence[tuple[Kind, Source]],
    options: ReadOptions,
    find_stored: Callable[[str], Sequence[object]],
    reads_ahead: bool,
) -> Iterator[tuple[str, Iterable[Dataset]]]:
    """For each source. One that is stored already is read only if its datasets are asked for."""
    with ExitStack() as stack:
        hashing, reading = ThreadPoolExecutor(2), ThreadPoolExecutor(1)
        for pool in (hashing, reading):
            stack.callback(pool.shutdown, wait=False, cancel_futures=True)
        digests = [hashing.submit(digest, *entry, options) for entry in sources]
        ahead: dict[int, Future[list[Dataset]]] = {}

        def read_whole(place: int) -> list[Dataset]:
            return list(read(*sources[place], options))

        def datasets(place: int) -> Iterator[Dataset]:
            found = ahead.pop(place).result() if place in ahead else read_whole(place)
            following = place + 1
            if reads_ahead and following < len(sources) and not digests[following].exception():
                content = digests[following].result()
                if content != digests[place].result() and not find_stored(content):
                    ahead[following] = reading.submit(read_whole, following)
            while found:
                yield found.pop(0)

        for place, content in enumerate(digests):
            yield content.result(), datasets(place)
