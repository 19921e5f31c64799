"""The tables through which Java and the JDK's libraries reach the natives in pyjvm/jdk.

`Native_<mangled name>` is a native method's body. `JVM_*` and `jio_*` are what libraries import.
builder/signatures.py says how their signatures are read.
"""

from builder.jdk_imports import JDK_IMPORTS
from builder.signatures import BOOLEAN, ELLIPSIS, REFERENCE, VOID, Signature, exported, natives

HEADER = '#include "native_calls.h"'
NATIVE_PREFIX = "Native_"


def _body(signature: Signature, leading: list[str], setup: str = "") -> str:
    """Define `body_NAME`, a NativeBody that passes `leading` and then the Java arguments."""
    rest = signature.parameters[len(leading) :]
    arguments = ["thread"] * bool(signature.context) + leading
    arguments += [f"arguments[{i}].{type_.member}" for i, type_ in enumerate(rest)]
    call = f"{signature.name}({', '.join(arguments)}){' != 0' * (signature.result is BOOLEAN)}"
    store = "" if signature.result is VOID else f"result.{signature.result.member} = "
    return (
        f"static u64 body_{signature.name}(Thread *thread, Value *arguments, Method *method) {{\n"
        f"{setup}    Value result = {{0}};\n    {store}{call};\n    return result.bits;\n}}"
    )


def _table(name: str, rows: dict[str, str]) -> str:
    lines = "".join(f'    {{"{key}", {rows[key]}}},\n' for key in sorted(rows))
    return (
        f"static const Binding rows[] = {{\n{lines}}};\n"
        f"const BindingTable {name} = {{rows, {len(rows)}}};\n"
    )


def native_methods(signatures: dict[str, Signature]) -> str:
    """Write the table of the native methods that the VM supplies, by mangled name."""
    parts, rows = [HEADER], {}
    for name, signature in signatures.items():
        parts += [signature.prototype(), _body(signature, [])]
        rows[name.removeprefix(NATIVE_PREFIX)] = f"0, body_{name}"
    return "\n".join([*parts, _table("supplied_natives", rows)])


def library_exports(signatures: dict[str, Signature]) -> str:
    """Write the table of what libraries import, with a body for each that can be registered."""
    parts, rows = [HEADER], {}
    for name, signature in signatures.items():
        parts.append(signature.prototype())
        if ELLIPSIS in signature.parameters:
            rows[name] = f"{name}, 0"
            continue
        parts.append(exported(signature))
        rows[name] = f"export_{name}, 0"
        if signature.context == "thread" and signature.parameters[:1] == (REFERENCE,):
            setup = "    Object *subject = take_subject(method, &arguments);\n"
            parts.append(_body(signature, ["subject"], setup))
            rows[name] = f"export_{name}, body_{name}"
    for name in sorted(set(JDK_IMPORTS) - set(signatures)):
        parts.append(f'static u64 missing_{name}(void) {{ return refuse_export("{name}"); }}')
        rows[name] = f"missing_{name}, 0"
    return "\n".join([*parts, _table("library_exports", rows)])


def generate() -> dict[str, str]:
    """Return the two tables."""
    return {
        "supplied_natives.c": native_methods(natives(NATIVE_PREFIX)),
        "library_exports.c": library_exports(natives("JVM_", "jio_")),
    }
