"""Classes by name."""

from pyjvm.bridge.names import PRIMITIVE_CODES
from pyjvm.bridge.wrappers.objects import ClassInfo, Realm

OBJECT = "java/lang/Object"


def find(realm: Realm, internal_name: str) -> ClassInfo:
    """What the system class loader gives for a name such as java/lang/String or [I."""
    info: ClassInfo | None = realm.memo.get(internal_name)
    if info is None:
        info = realm.memo[internal_name] = realm.find(internal_name)
    return info


def find_by_source_name(realm: Realm, name: str) -> ClassInfo:
    """For a name such as java.util.Map.Entry, java.util.Map$Entry, int or double[][]."""
    if name.endswith("[]"):
        return find_by_source_name(realm, name.removesuffix("[]")).array_type
    if name in PRIMITIVE_CODES:
        return find(realm, OBJECT).resolve(PRIMITIVE_CODES[name])
    not_found = find(realm, "java/lang/ClassNotFoundException").python
    candidate = name.replace(".", "/")
    try:
        return find(realm, candidate)
    except not_found:
        while "/" in candidate:
            candidate = "$".join(candidate.rsplit("/", 1))
            try:
                return find(realm, candidate)
            except not_found:
                continue
        raise


def system_loader(realm: Realm) -> object:
    return find(realm, "java/lang/ClassLoader").python.getSystemClassLoader()
