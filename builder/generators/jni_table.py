"""The function table behind a JNIEnv*.

A function that exists once is `Jni_<name>` in pyjvm/jdk/jni. Those that exist for each Java type,
or for each way of passing arguments, are made here from the few routines that serve them all.
"""

from collections.abc import Iterator

from builder.signatures import REFERENCE, TYPES, VOID, Type, entry, exported, natives

RESERVED_SLOTS = 4
# Each with its type code.
PRIMITIVES = {
    "Boolean": ("Z", TYPES["u8"]),
    "Byte": ("B", TYPES["i8"]),
    "Char": ("C", TYPES["u16"]),
    "Short": ("S", TYPES["i16"]),
    "Int": ("I", TYPES["i32"]),
    "Long": ("J", TYPES["i64"]),
    "Float": ("F", TYPES["float"]),
    "Double": ("D", TYPES["double"]),
}
RESULTS = {"Object": REFERENCE, **{name: type_ for name, (_, type_) in PRIMITIVES.items()}}
RESULTS["Void"] = VOID
FORMS = ("", "V", "A")
# The specification's order. {primitive}, {value} and {result} stand for ever longer lists of
# types, and {form} for the three ways of passing arguments.
ORDER = """
GetVersion DefineClass FindClass FromReflectedMethod FromReflectedField ToReflectedMethod
GetSuperclass IsAssignableFrom ToReflectedField Throw ThrowNew ExceptionOccurred ExceptionDescribe
ExceptionClear FatalError PushLocalFrame PopLocalFrame NewGlobalRef DeleteGlobalRef DeleteLocalRef
IsSameObject NewLocalRef EnsureLocalCapacity AllocObject NewObject{form} GetObjectClass
IsInstanceOf GetMethodID Call{result}Method{form} CallNonvirtual{result}Method{form} GetFieldID
Get{value}Field Set{value}Field GetStaticMethodID CallStatic{result}Method{form} GetStaticFieldID
GetStatic{value}Field SetStatic{value}Field NewString GetStringLength GetStringChars
ReleaseStringChars NewStringUTF GetStringUTFLength GetStringUTFChars ReleaseStringUTFChars
GetArrayLength NewObjectArray GetObjectArrayElement SetObjectArrayElement New{primitive}Array
Get{primitive}ArrayElements Release{primitive}ArrayElements Get{primitive}ArrayRegion
Set{primitive}ArrayRegion RegisterNatives UnregisterNatives MonitorEnter MonitorExit GetJavaVM
GetStringRegion GetStringUTFRegion GetPrimitiveArrayCritical ReleasePrimitiveArrayCritical
GetStringCritical ReleaseStringCritical NewWeakGlobalRef DeleteWeakGlobalRef ExceptionCheck
NewDirectByteBuffer GetDirectBufferAddress GetDirectBufferCapacity GetObjectRefType GetModule
IsVirtualThread GetStringUTFLengthAsLong
"""
CHOICES = {"{primitive}": PRIMITIVES, "{value}": ["Object", *PRIMITIVES], "{result}": RESULTS}
SHARED_BY_ARRAYS = {
    "Get{}ArrayElements": "GetPrimitiveArrayCritical",
    "Release{}ArrayElements": "ReleasePrimitiveArrayCritical",
    "Get{}ArrayRegion": "GetArrayRegion",
    "Set{}ArrayRegion": "SetArrayRegion",
}
CALL_KINDS = {
    "": (["void *subject"], "jni_call_virtual"),
    "Nonvirtual": (["void *subject", "void *cls"], "jni_call_exact"),
    "Static": (["void *subject"], "jni_call_exact"),
}


def function_names() -> list[str]:
    """List the functions in the order of the table."""
    names = ORDER.split()
    for mark, choices in [*CHOICES.items(), ("{form}", FORMS)]:
        names = [
            name.replace(mark, choice)
            for name in names
            for choice in (choices if mark in name else [""])
        ]
    return names


def _calls(name: str, result: Type, leading: list[str], routine: str) -> Iterator[str]:
    """Define the three forms of one function that calls a method."""
    leading = [*leading, "void *method"]
    cast, member = ("void", "") if result is VOID else ("Value", f".{result.member}")
    for form, last, source in [
        ("A", "void *values", "values, 0"),
        ("V", "va_list *list", "0, list"),
    ]:
        call = f"(({cast}){routine}(thread, resolve_handle(subject), method, {source})){member}"
        yield entry(f"call_{name}{form}", result, "thread", [*leading, last], call)
    passed = ", ".join(["env", *(parameter.split("*")[1] for parameter in leading)])
    keep, give = ("", "") if result is VOID else (f"{result.outer} result = ", "return result;")
    for form, last, start in [
        ("", "...", "va_start(list, method)"),
        ("V", "va_list given", "va_copy(list, given)"),
    ]:
        yield (
            f"static {result.outer} export_Jni_{name}{form}(void *env, {', '.join(leading)}, "
            f"{last}) {{\n    va_list list;\n    {start};\n"
            f"    {keep}call_{name}V({passed}, &list);\n    va_end(list);\n    {give}\n}}"
        )
    yield f"#define export_Jni_{name}A call_{name}A"


def _primitive_functions(name: str, code: str, type_: Type) -> Iterator[str]:
    """Define what a primitive type has. Nothing moves, so fields need no change of state."""
    for static, base in [
        ("", "resolve_handle(subject)"),
        ("Static", "field->owner->static_primitives"),
    ]:
        place = f"*(volatile {type_.outer} *)((char *){base} + field->offset)"
        parameters = ["void *subject", "Field *field"]
        yield entry(f"export_Jni_Get{static}{name}Field", type_, "native", parameters, place)
        parameters.append(f"{type_.outer} value")
        store = f"{place} = value{' & 1' * (code == 'Z')}"
        yield entry(f"export_Jni_Set{static}{name}Field", VOID, "native", parameters, store)
    call = f"jni_new_array(thread, '{code}', length)"
    yield entry(f"export_Jni_New{name}Array", REFERENCE, "thread", ["i32 length"], call)
    for pattern, shared in SHARED_BY_ARRAYS.items():
        yield f"#define export_Jni_{pattern.format(name)} export_Jni_{shared}"


def generate() -> dict[str, str]:
    """Return the table and its functions."""
    parts = ['#include <stdarg.h>\n#include "native_calls.h"']
    parts += [
        signature.prototype() for signature in natives("Jni_", "jni_call_", "jni_new_").values()
    ]
    parts += [exported(signature) for signature in natives("Jni_").values()]
    parts += _calls("NewObject", REFERENCE, ["void *subject"], "jni_new_object")
    for kind, (leading, routine) in CALL_KINDS.items():
        for name, result in RESULTS.items():
            parts += _calls(f"Call{kind}{name}Method", result, leading, routine)
    for name, (code, type_) in PRIMITIVES.items():
        parts += _primitive_functions(name, code, type_)
    slots = ["0"] * RESERVED_SLOTS + [f"export_Jni_{name}" for name in function_names()]
    table = "".join(f"    {slot},\n" for slot in slots)
    return {"jni_table.c": "\n".join([*parts, f"const void *const jni_table[] = {{\n{table}}};\n"])}
