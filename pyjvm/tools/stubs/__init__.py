"""Type stubs for the classes of jars."""

import os
import zipfile
from collections.abc import Sequence
from pathlib import Path

from pyjvm import JVM
from pyjvm.tools.stubs.annotations import module_of
from pyjvm.tools.stubs.hierarchy import Hierarchy
from pyjvm.tools.stubs.library import Library, UnreadableError
from pyjvm.tools.stubs.model import Class
from pyjvm.tools.stubs.modules import Module


def _class_names(jar: Path) -> list[str]:
    try:
        with zipfile.ZipFile(jar) as archive:
            files = archive.namelist()
    except zipfile.BadZipFile:
        raise UnreadableError(f"{jar} is not a jar") from None
    return [
        file.removesuffix(".class") for file in files if file.endswith(".class") and "-" not in file
    ]


def write_stubs(jars: Sequence[Path], class_path: str, output: Path) -> tuple[int, int]:
    """Gives the numbers of classes and of packages."""
    names = [name for jar in jars for name in _class_names(jar)]
    with JVM([*jars, *filter(None, class_path.split(os.pathsep))]) as vm:
        hierarchy = Hierarchy(Library(vm), names)
    modules: dict[str, list[Class]] = {}
    for cls in hierarchy.classes.values():
        modules.setdefault(module_of(cls.name), []).append(cls)
    for name, classes in modules.items():
        folder = output.joinpath(*name.split("."))
        folder.mkdir(parents=True, exist_ok=True)
        for parent in folder.relative_to(output).parents[:-1]:
            (output / parent / "__init__.pyi").touch()
        (folder / "__init__.pyi").write_text(Module(hierarchy, classes).text(), encoding="utf-8")
    return len(hierarchy.classes), len(modules)
