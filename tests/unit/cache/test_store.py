"""The cache's files are whole and intact, or else missing."""

import os

from pyjvm._vm import trim_cache
from pyjvm.cache.store import read_sealed, write_sealed


def test_what_was_written_is_read_and_nothing_else_is_left(tmp_path):
    write_sealed(tmp_path / "entry", b"contents")
    assert read_sealed(tmp_path / "entry") == b"contents"
    assert os.listdir(tmp_path) == ["entry"]


def test_any_damaged_byte_makes_a_miss(tmp_path):
    file = tmp_path / "entry"
    write_sealed(file, b"some contents" * 10)
    sealed = file.read_bytes()
    for at in range(len(sealed)):
        file.write_bytes(sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :])
        assert read_sealed(file) == b""
        file.write_bytes(sealed[:at])
        assert read_sealed(file) == b""


def test_a_file_under_another_name_is_a_miss(tmp_path):
    write_sealed(tmp_path / "one", b"contents")
    assert read_sealed((tmp_path / "one").rename(tmp_path / "two")) == b""


def test_one_bound_covers_all_parts_and_the_least_recently_used_go_first(tmp_path):
    names = ["code/key/new", "classes/second", "boot/third", "code/key/fourth", "libraries/0/old"]
    others = ["spool/lock", "notes", "photos/cat"]
    for age, name in enumerate(names + others):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        write_sealed(tmp_path / name, bytes(100))
        os.utime(tmp_path / name, (1000 - age, 0))
    trim_cache(tmp_path, 250)
    assert [name for name in names + others if (tmp_path / name).exists()] == names[:2] + others
