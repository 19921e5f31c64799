"""The store's files are whole and intact, or else missing."""

import os

from pyjvm.cache.store import Store


def test_what_was_written_is_read_and_nothing_else_is_left(tmp_path):
    Store(tmp_path).write("entry", b"contents")
    assert Store(tmp_path).read("entry") == b"contents"
    assert os.listdir(tmp_path) == ["entry"]


def test_any_damaged_byte_makes_a_miss(tmp_path):
    store, file = Store(tmp_path), tmp_path / "entry"
    store.write("entry", b"some contents")
    sealed = file.read_bytes()
    for at in range(len(sealed)):
        file.write_bytes(sealed[:at] + bytes([sealed[at] ^ 1]) + sealed[at + 1 :])
        assert store.read("entry") == b""
        file.write_bytes(sealed[:at])
        assert store.read("entry") == b""


def test_a_file_under_another_name_is_a_miss(tmp_path):
    Store(tmp_path).write("one", b"contents")
    (tmp_path / "one").rename(tmp_path / "two")
    assert Store(tmp_path).read("two") == b""


def test_trimming_drops_the_least_recently_used(tmp_path):
    store = Store(tmp_path)
    for age, name in enumerate(["new", "middle", "old"]):
        store.write(name, bytes(100))
        os.utime(tmp_path / name, (1000 - age, 1000 - age))
    store.trim(250)
    assert sorted(os.listdir(tmp_path)) == ["middle", "new"]
