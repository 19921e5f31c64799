"""A C compiler that misbehaves gives an error, and leaves nothing behind."""

import pytest

from pyjvm.jit import toolchain
from pyjvm.jit.toolchain import CompilerError, NoCompilerError, Toolchain
from tests.support.caches import script


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("echo warning >&2; echo 'error: no way' >&2; exit 1", "^error: no way$"),
        ("kill -KILL $$", "failed"),
    ],
)
def test_one_that_fails(tmp_path, monkeypatch, text, message):
    monkeypatch.setenv("CC", script(tmp_path / "cc", text))
    with pytest.raises(CompilerError, match=message):
        Toolchain().build(tmp_path / "jit_0.so", "")
    assert list(tmp_path.iterdir()) == [tmp_path / "cc"]


def test_one_that_hangs_is_killed(tmp_path, monkeypatch):
    monkeypatch.setenv("CC", script(tmp_path / "cc", "sleep 1000 & sleep 1000"))
    monkeypatch.setattr(toolchain, "TIME_LIMIT", 0.1)
    with pytest.raises(NoCompilerError, match="took over"):
        Toolchain().build(tmp_path / "jit_0.so", "")
    assert list(tmp_path.iterdir()) == [tmp_path / "cc"]
