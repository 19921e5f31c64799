"""Small libraries to load, and looking into the class cache."""

import zipfile
from pathlib import Path


def saying(name: str, text: str) -> str:
    return f'package lib; public class {name} {{ public String toString() {{ return "{text}"; }} }}'


def files_in(folder: Path) -> dict[str, bytes]:
    return {str(file.relative_to(folder)): file.read_bytes() for file in folder.rglob("*.class")}


def write_jar(
    path: Path, files: dict[str, bytes], manifest: str = "", method: int = zipfile.ZIP_DEFLATED
) -> Path:
    with zipfile.ZipFile(path, "w", method) as jar:
        entries = {"META-INF/MANIFEST.MF": f"Manifest-Version: 1.0\n{manifest}\n".encode(), **files}
        for name, data in entries.items():
            jar.writestr(zipfile.ZipInfo(name), data, method)
    return path


def contents(folder: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def holding(folder: Path, text: bytes) -> list[Path]:
    return [folder / name for name, data in contents(folder).items() if text in data]
