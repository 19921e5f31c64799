"""A cache as one zip file. `libraries/` and `spool/` are for their own machine, and stay behind."""

import contextlib
import json
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from pathlib import Path

from pyjvm import __version__
from pyjvm._vm import build_key
from pyjvm.cache.index import changing, reading
from pyjvm.cache.store import is_trusted, make_private_folder, open_private, replacing
from pyjvm.tools.cache.contents import CacheError

MANIFEST = "pyjvm-cache.json"
FORMAT = 1
LARGEST_MANIFEST = 4096
CARRIED = re.compile(
    r"boot/[0-9a-f]{16}\.snapshot|classes/[0-9a-f]{16}"
    r"|code/[0-9a-f]{16}/(index|jit_[0-9a-f]{16}\.so)"
)
PUBLIC_FOLDER, PUBLIC_FILE = 0o755, 0o644
# What zipfile raises for damaged data, encryption and methods that it lacks.
_UNREADABLE = zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError


def _carried_files(cache: Path) -> list[Path]:
    """An index comes before its modules: it is read while they are still beside it."""
    files = (file for part in ("boot", "classes", "code") for file in (cache / part).rglob("*"))
    return sorted(file for file in files if CARRIED.fullmatch(str(file.relative_to(cache))))


def export_cache(cache: Path, target: Path) -> int:
    """Gives the number of files."""
    if not (files := _carried_files(cache)):
        raise CacheError(f"there is nothing in {cache} to export")
    if not all(map(is_trusted, {cache, *files, *(file.parent for file in files)})):
        raise CacheError(f"other users can change {cache}, so it is not used")
    manifest = {"format": FORMAT, "version": __version__, "build": build_key()}
    with (
        replacing(target) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        archive.writestr(MANIFEST, json.dumps(manifest))
        for file in files:
            with contextlib.suppress(FileNotFoundError):
                archive.write(file, file.relative_to(cache), compresslevel=1)
        return len(archive.namelist()) - 1


def _check_member(member: zipfile.ZipInfo) -> None:
    is_plain = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
    if not (is_plain and (member.filename == MANIFEST or CARRIED.fullmatch(member.filename))):
        raise ValueError(f"{member.filename[:100]!r} does not belong in a cache")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"{member.filename} is compressed in an unknown way")


def _check_manifest(archive: zipfile.ZipFile) -> None:
    if MANIFEST not in archive.namelist():
        raise ValueError("`pyjvm-tool cache export` did not write it")
    _check_member(archive.getinfo(MANIFEST))
    with archive.open(MANIFEST) as stream:
        match json.loads(stream.read(LARGEST_MANIFEST)):
            case {"format": int(number), "build": int(build)} if number == FORMAT:
                if build != build_key():
                    raise ValueError("it is from another build of pyjvm, and of no use to this one")
            case _:
                raise ValueError("its format is unknown")


def _checked_members(archive: zipfile.ZipFile, size_limit: int) -> list[zipfile.ZipInfo]:
    members = [member for member in archive.infolist() if member.filename != MANIFEST]
    for member in members:
        _check_member(member)
    if (size := sum(member.file_size for member in members)) > size_limit:
        raise ValueError(f"it holds {size} bytes, and the limit is {size_limit}")
    return members


def _unpack(source: Path, staging: Path, size_limit: int) -> None:
    with zipfile.ZipFile(source) as archive:
        _check_manifest(archive)
        for member in _checked_members(archive, size_limit):
            file = staging / member.filename
            make_private_folder(file.parent)
            with archive.open(member) as packed, open(file, "wb", opener=open_private) as stream:
                shutil.copyfileobj(packed, stream)


def _move_in(file: Path, target: Path) -> None:
    """An index keeps the methods that the imported one lacks."""
    make_private_folder(target.parent)
    if file.name != "index":
        file.replace(target)
        return
    with reading(file.parent) as imported, changing(target.parent) as index:
        index.replace(index.entries() | imported.entries())


def _publish(cache: Path, files: list[Path]) -> None:
    for file in files:
        file.chmod(PUBLIC_FILE)
    for folder in {folder for file in files for folder in file.relative_to(cache).parents}:
        (cache / folder).chmod(PUBLIC_FOLDER)


def import_cache(cache: Path, source: Path, size_limit: int, is_public: bool) -> int:
    """Nothing changes unless all of the file can be read. Gives the number of files."""
    make_private_folder(cache)
    if not is_trusted(cache):
        raise CacheError(f"other users can change {cache}, so it is not used")
    with tempfile.TemporaryDirectory(".import", dir=cache) as folder:
        staging = Path(folder)
        try:
            _unpack(source, staging, size_limit)
        except _UNREADABLE as error:
            raise CacheError(f"cannot import {source}: {str(error) or 'it is cut short'}") from None
        files = {file: cache / file.relative_to(staging) for file in _carried_files(staging)}
        for file, target in files.items():
            _move_in(file, target)
    if is_public:
        _publish(cache, list(files.values()))
    return len(files)
