"""Compiles Java sources with the reference javac, and keeps the classes for later runs."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from tests.support.folders import STORE, exclusive
from tests.support.reference import reference_home
from tests.support.vms import hotspot_command

CLASSES = STORE / "classes"
DRIVER = Path(__file__).with_name("CompileAll.java")
COMMON_OPTIONS = (
    *("-g", "-parameters", "-proc:none", "-encoding", "UTF-8"),
    *("-nowarn", "-Xlint:none", "-XDsuppressNotes", "-XDignore.symbol.file"),
)


@dataclass(frozen=True)
class Compilation:
    """One run of javac."""

    sources: tuple[Path, ...]
    options: tuple[str, ...] = ()

    def classes(self) -> Path:
        """The folder of class files, compiled now if the store lacks it."""
        errors = compile_missing([self])
        assert self.folder().exists(), errors
        return self.folder()

    def jar(self) -> Path:
        """The same classes in a jar, as programs are shipped."""
        folder = self.classes()
        jar = folder.with_suffix(".jar")
        with exclusive(CLASSES):
            if not jar.exists():
                Path(shutil.make_archive(str(folder), "zip", folder)).rename(jar)
        return jar

    def folder(self) -> Path:
        texts = [(source.name, source.read_text(encoding="utf-8")) for source in self.sources]
        key = repr((reference_home(), COMMON_OPTIONS, self.options, texts))
        return CLASSES / f"{self.sources[0].stem}-{hashlib.sha256(key.encode()).hexdigest()[:16]}"

    def write_argument_file(self, output: Path) -> Path:
        words = [*COMMON_OPTIONS, *self.options, "-d", output, *self.sources]
        quoted = (json.dumps(str(word), ensure_ascii=False) for word in words)
        file = output.with_suffix(".arguments")
        file.write_text("\n".join(quoted), encoding="utf-8")
        return file


def compile_missing(compilations: Iterable[Compilation]) -> str:
    """Compile whatever the store lacks, and return javac's messages. Failures are not stored."""
    with exclusive(CLASSES), tempfile.TemporaryDirectory(dir=CLASSES) as scratch:
        missing = {each.folder(): each for each in compilations if not each.folder().exists()}
        if not missing:
            return ""
        files = [each.write_argument_file(Path(scratch, f.name)) for f, each in missing.items()]
        javac = hotspot_command()("-XX:TieredStopAtLevel=1", DRIVER, *files).checked()
        for folder, status in zip(missing, javac.stdout.split(), strict=True):
            if status == "0":
                Path(scratch, folder.name).rename(folder)
        return javac.stderr
