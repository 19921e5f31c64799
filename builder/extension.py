"""Compiles every .pyx file and links them all into the one extension module, pyjvm._vm.

Only pyjvm/_vm.pyx and the files in pyjvm/bridge are imported by Python. The others are plain C
functions to each other, so their module initialisers are never run and are left out.
"""

import contextlib
import fcntl
import importlib
import io
import os
import pkgutil
import re
import shlex
import shutil
import subprocess
import sysconfig
import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from Cython.Build.Dependencies import create_dependency_tree
from Cython.Compiler import Main, Options

from builder import generators
from builder.paths import BUILD, CC, GENERATED, INCLUDE, PACKAGE, ROOT, write_if_changed
from builder.targets import RoutineFile

OBJECTS = BUILD / f"objects-{sysconfig.get_config_var('SOABI')}"
FILE_NAME = f"_vm{sysconfig.get_config_var('EXT_SUFFIX')}"
DIRECTIVES = {"language_level": 3, "cdivision": True, "emit_code_comments": False}
CFLAGS = [
    *["-O2", "-g1", "-fPIC", "-pipe", "-pthread", "-fvisibility=hidden", "-fwrapv", "-DNDEBUG"],
    *["-fno-strict-aliasing", "-ffp-contract=off", "-fno-math-errno", "-fno-stack-protector"],
    *["-D_GNU_SOURCE", "-Werror=implicit-function-declaration", "-Werror=int-conversion"],
    *[f"-I{folder}" for folder in (INCLUDE, GENERATED, ROOT, sysconfig.get_path("include"))],
    *shlex.split(os.environ.get("PYJVM_CFLAGS", "")),
]
# Calls of these go to pyjvm/system/recording.pyx, so that a closed VM can give everything back.
RECORDED_FUNCTIONS = ["malloc", "calloc", "realloc", "strdup", "free", "mmap64", "munmap"]
REDIRECTIONS = [f"-Wl,--wrap={name}" for name in RECORDED_FUNCTIONS]
SHARED = ["-shared", "-Wl,--build-id"]  # the cache tells builds apart by that ID
# Pairing `cdef extern` in a .pxd with `cdef public` in its .pyx is how we get direct calls.
EXPECTED_WARNING = re.compile(r"warning: .*previously declared as 'extern'.*\n")
UNROLLED_LOOP = re.compile(r"unroll_next_loop\(\);(.*?)\bfor \(", re.DOTALL)
EXCERPT = re.compile(r"\nError compiling Cython file:\n-+\n.*?\n-{60}\n", re.DOTALL)


class BuildError(Exception):
    """What the compilers printed."""


def is_python_module(source: Path) -> bool:
    """Whether Python imports this .pyx file, which may then use Python objects."""
    return source == PACKAGE / "_vm.pyx" or source.is_relative_to(PACKAGE / "bridge")


def _is_stale(target: Path, inputs: Iterable[str | Path]) -> bool:
    try:
        built = target.stat().st_mtime_ns
        return any(os.stat(path).st_mtime_ns > built for path in inputs)
    except FileNotFoundError:
        return True


def _run(command: Sequence[str | Path]) -> None:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise BuildError(result.stderr)
    print(result.stderr, end="")


def _module_name(source: Path) -> str:
    return ".".join(source.relative_to(ROOT).with_suffix("").parts)


def _object_of(source: Path) -> Path:
    return OBJECTS / f"{_module_name(source)}.o"


def _without_module(c_text: str) -> str:
    """Let the compiler drop the initialiser, and the linker refuse what still needs its work."""
    c_text = re.sub(r"(?m)^__Pyx_PyMODINIT_FUNC PyInit", "static PyObject *PyInit", c_text)
    state = "static __pyx_mstatetype * const __pyx_mstate_global = &"
    missing = 'extern __pyx_mstatetype no_python_objects __attribute__((visibility("hidden")));'
    return c_text.replace(
        f"{state}__pyx_mstate_global_static", f"{missing}{state}no_python_objects"
    )


def _cythonize(source: Path) -> Path:
    raw, c_file = _object_of(source).with_suffix(".raw.c"), _object_of(source).with_suffix(".c")
    options = Options.CompilationOptions(
        Options.default_options,
        include_path=[str(ROOT), str(GENERATED)],
        compiler_directives=DIRECTIVES,
        output_file=str(raw),
    )
    tree = create_dependency_tree(Main.Context.from_options(options), quiet=True)
    if _is_stale(raw, tree.all_dependencies(str(source))):
        started = time.time_ns()
        with contextlib.redirect_stderr(io.StringIO()) as messages:
            result = Main.compile_single(str(source), options, _module_name(source))
        report = EXPECTED_WARNING.sub("", messages.getvalue())
        if result.num_errors:
            raw.unlink(missing_ok=True)
            raise BuildError(EXCERPT.sub("", report))
        print(report, end="")
        os.utime(raw, ns=(started, started))  # a source saved meanwhile must count as newer
    text = UNROLLED_LOOP.sub(r'\1_Pragma("GCC unroll 128") for (', raw.read_text())
    write_if_changed(c_file, text if is_python_module(source) else _without_module(text))
    return c_file


def _compile_routines(routines: RoutineFile, c_file: Path, target: Path) -> None:
    """Make one object file, with a version of each routine for each of the file's targets."""
    versions = {target.with_suffix(f".{each.name}.o"): each for each in routines.targets}
    rule: list[str | Path] = ["-MMD", "-MF", target.with_suffix(".d")]
    for version, each in versions.items():
        _run([*CC, *CFLAGS, *routines.options(each), *rule, "-c", c_file, "-o", version])
    sources = ["-r", "-nostdlib", *versions] if versions else ["-c", "-xc", os.devnull]
    _run([*CC, *sources, "-o", target])


def _compile(source: Path) -> str:
    """Bring one object file up to date. Return the errors, if any."""
    target = _object_of(source)
    rule = target.with_suffix(".d")
    try:
        c_file = _cythonize(source) if source.suffix == ".pyx" else source
        inputs = shlex.split(rule.read_text().replace("\\\n", ""))[1:] if rule.exists() else []
        if not inputs or _is_stale(target, [*inputs, OBJECTS / "command"]):
            if routines := RoutineFile.read(source):
                _compile_routines(routines, c_file, target)
            else:
                _run([*CC, *CFLAGS, "-MMD", "-c", c_file, "-o", target])
    except BuildError as error:
        return f"{source.relative_to(ROOT)} failed:\n{error}"
    return ""


def generate_sources() -> list[Path]:
    """Run the generators. Return the files that they wrote."""
    files = []
    for module in pkgutil.iter_modules(generators.__path__, f"{generators.__name__}."):
        for name, text in importlib.import_module(module.name).generate().items():
            write_if_changed(GENERATED / name, text)
            files.append(GENERATED / name)
    return files


def _install_headers(package: Path, generated: list[Path]) -> None:
    """Put the headers that compiled methods include beside the extension."""
    for header in [*INCLUDE.glob("*.h"), *(f for f in generated if f.name.endswith(".gen.h"))]:
        write_if_changed(package / "_include" / header.name, header.read_text())


@contextlib.contextmanager
def _generated_sources() -> Iterator[list[Path]]:
    """Run the generators, and keep other builds out until the caller is done with their files."""
    OBJECTS.mkdir(parents=True, exist_ok=True)
    with (BUILD / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        write_if_changed(OBJECTS / "command", shlex.join([*CC, *CFLAGS]))
        yield generate_sources()


def _compile_all(files: Iterable[Path]) -> list[Path]:
    sources = [path for path in files if path.suffix in {".c", ".pyx"}]
    # The dispatch loop takes longest by far, so it must not start last.
    sources.sort(key=lambda path: (path.stem != "loop", path))
    with ProcessPoolExecutor() as pool:
        if errors := "".join(pool.map(_compile, sources)):
            raise BuildError(errors)
    return [_object_of(source) for source in sources]


def _link(target: Path, objects: list[Path], *options: str) -> None:
    if _is_stale(target, objects):
        _run([*CC, *CFLAGS, *options, *objects, *REDIRECTIONS, "-lm", "-ldl", "-o", target])


def check(sources: Sequence[Path]) -> None:
    """Compile just these files."""
    with _generated_sources():
        _compile_all(sources)


def c_files(sources: Sequence[Path]) -> list[Path]:
    """The C of these files, for a caller that compiles it in its own way."""
    with _generated_sources():
        return [_cythonize(source) if source.suffix == ".pyx" else source for source in sources]


def build(package: Path) -> None:
    """Build the extension into the folder `package`."""
    with _generated_sources() as generated:
        _link(OBJECTS / FILE_NAME, _compile_all([*PACKAGE.rglob("*.pyx"), *generated]), *SHARED)
        _install_headers(package, generated)
        # Replaced, not overwritten: a running VM may have the old file mapped.
        fresh = shutil.copy(OBJECTS / FILE_NAME, package / f"{FILE_NAME}.new")
        Path(fresh).replace(package / FILE_NAME)


def build_program(target: Path, sources: Sequence[Path]) -> None:
    """Link these files and the generated ones into a program that needs no Python."""
    with _generated_sources() as generated:
        _link(target, _compile_all([*sources, *generated]), "-rdynamic")
