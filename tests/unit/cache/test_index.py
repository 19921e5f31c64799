"""The index gives what was last put under a key, or nothing."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from pyjvm.cache.index import LEAST_CAPACITY, TOLERATED_WASTE, Entry, changing, module_file, reading


def put(folder, entries):
    with changing(folder) as index:
        for key, entry in entries.items():
            index.put(key, entry)


def contents(folder):
    with reading(folder) as index:
        return index.entries()


def test_it_grows_and_keys_may_collide(tmp_path):
    entries = {1 + key * 64: Entry(1, 0, b"%d" % key) for key in range(LEAST_CAPACITY + 1)}
    put(tmp_path, entries)
    assert contents(tmp_path) == entries


def test_old_entries_do_not_pile_up(tmp_path):
    for written in range(1, 200):
        put(tmp_path, {7: Entry(written, 0, bytes(100_000))})
    assert contents(tmp_path)[7].written == 199
    assert (tmp_path / "index").stat().st_size < 2 * TOLERATED_WASTE


def test_entries_go_with_their_module(tmp_path):
    module_file(tmp_path, 5).touch()
    put(tmp_path, {1: Entry(1, 5, b"kept"), 2: Entry(1, 6, b"lost")})
    assert list(contents(tmp_path)) == [1]


def test_writers_lose_none_of_each_others_entries(tmp_path):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda key: put(tmp_path, {key: Entry(key)}), range(1, 600)))
    assert contents(tmp_path) == {key: Entry(key) for key in range(1, 600)}


@pytest.mark.parametrize("seed", range(20))
def test_damage_only_loses_entries_and_they_can_be_put_again(tmp_path, seed):
    chance, file = random.Random(seed), tmp_path / "index"
    entries = {chance.getrandbits(64): Entry(1, 0, chance.randbytes(50)) for _ in range(300)}
    put(tmp_path, entries)
    damaged = bytearray(file.read_bytes())
    for limit in [16] * (seed % 2) + [len(damaged)] * 100:
        damaged[chance.randrange(limit)] ^= 1 << chance.randrange(8)
    file.write_bytes(damaged[: chance.randrange(len(damaged)) if seed % 3 == 0 else None])
    assert contents(tmp_path).items() <= entries.items()
    put(tmp_path, entries)
    assert contents(tmp_path) == entries
