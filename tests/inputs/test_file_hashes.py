import hashlib
import os
from pathlib import Path

from rankmart.inputs import file_hashes


def test_a_large_file_is_hashed_once_and_again_after_any_write(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setattr(file_hashes, "_LARGE", 1)
    file = tmp_path / "run"
    file.write_text("first")
    hashed = []
    monkeypatch.setattr(
        Path, "open", lambda p, *a, plain=Path.open, **k: hashed.append(p) or plain(p, *a, **k)
    )

    # Just written, so another write could leave its times as they are.
    monkeypatch.setattr(file_hashes, "_SETTLED_SECONDS", 3600)
    for _ in range(2):
        file_hashes.file_hash(file)
    assert hashed.count(file) == 2

    monkeypatch.setattr(file_hashes, "_SETTLED_SECONDS", -1)
    for _ in range(2):
        assert file_hashes.file_hash(file) == hashlib.sha256(b"first").hexdigest()
    assert hashed.count(file) == 3

    # The same size and the same modification time, as after `cp -p`.
    before = file.stat()
    while file.stat().st_ctime_ns == before.st_ctime_ns:
        file.write_text("other")
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert file_hashes.file_hash(file) == hashlib.sha256(b"other").hexdigest()
