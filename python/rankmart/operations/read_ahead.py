"""Hashes and reads the next files while the database is opened, or the last file is stored."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self

from rankmart.inputs import Dataset, Kind, ReadOptions, Source, digest, read

# Inputs this small are read before it is known whether the store has them already.
_SMALL_BYTES = 2_000_000


class ReadAhead:
    def __init__(
        self, sources: Sequence[tuple[Kind, Source]], options: ReadOptions, is_on: bool = True
    ) -> None:
        """With `is_on` false, each file is read only in its turn, which takes less memory."""
        self.sources, self.options, self._is_on = sources, options, is_on
        self._hashing, self._reading = ThreadPoolExecutor(2), ThreadPoolExecutor(1)
        self._digests = [self._hashing.submit(digest, *entry, options) for entry in sources]
        self._ahead: dict[int, Future[list[Dataset]]] = {}
        if is_on and sum(source.n_bytes for _, source in sources) < _SMALL_BYTES:
            self._ahead = {i: self._reading.submit(self._read, i) for i in range(len(sources))}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        for pool in (self._hashing, self._reading):
            pool.shutdown(wait=False, cancel_futures=True)

    def contents(
        self, find_stored: Callable[[str], Sequence[object]]
    ) -> Iterator[tuple[str, Iterable[Dataset]]]:
        """Each source's digest and datasets. A large one is read only if those are asked for."""

        def datasets(place: int) -> Iterator[Dataset]:
            found = self._ahead.pop(place).result() if place in self._ahead else self._read(place)
            following = place + 1
            if self._is_on and following < len(self.sources) and following not in self._ahead:
                upcoming = self._digests[following]
                is_new = (
                    not upcoming.exception() and upcoming.result() != self._digests[place].result()
                )
                if is_new and not find_stored(upcoming.result()):
                    self._ahead[following] = self._reading.submit(self._read, following)
            while found:
                yield found.pop(0)

        for place, content in enumerate(self._digests):
            yield content.result(), datasets(place)

    def _read(self, place: int) -> list[Dataset]:
        return list(read(*self.sources[place], self.options))
