"""Java's types as Python annotations, following the conversions of the bridge.

Modules are imported under private names, since a Java member may be called `int` or `java`.
"""

from pyjvm.bridge.names import python_name
from pyjvm.bridge.wrappers.registry import OBJECT
from pyjvm.tools.stubs.hierarchy import Hierarchy
from pyjvm.tools.stubs.model import ANY, ARRAY, METHOD_VARIABLE, VARIABLE, Class, Type

ANYTHING = "_typing.Any"
_PLAIN_TYPES = {
    "_builtins.bool": ("Z", "java/lang/Boolean"),
    "_builtins.str": ("C", "java/lang/Character", "java/lang/String"),
    "_builtins.int": (
        *"BSIJ",
        "java/lang/Byte",
        "java/lang/Short",
        "java/lang/Integer",
        "java/lang/Long",
    ),
    "_builtins.float": ("F", "D", "java/lang/Float", "java/lang/Double"),
    "None": ("V",),
    ANYTHING: (OBJECT,),
}
_PLAIN = {name: python for python, names in _PLAIN_TYPES.items() for name in names}
# What else a parameter takes. The fields are its type arguments.
_ALSO_TAKES = {
    "java/io/File": "_os.PathLike[_builtins.str]",
    "java/io/Serializable": "_builtins.str | _builtins.float",
    "java/lang/CharSequence": "_builtins.str",
    "java/lang/Class": "_builtins.type[{}]",
    "java/lang/Comparable": "_builtins.str | _builtins.float",
    "java/lang/Iterable": "_abc.Collection[{}]",
    "java/lang/Number": "_builtins.float",
    "java/math/BigDecimal": "_decimal.Decimal",
    "java/math/BigInteger": "_builtins.int",
    "java/nio/file/Path": "_os.PathLike[_builtins.str]",
    "java/util/Collection": "_abc.Collection[{}]",
    "java/util/List": "_abc.Sequence[{}]",
    "java/util/Map": "_abc.Mapping[{}, {}]",
    "java/util/Set": "_abc.Set[{}]",
}
# Java's numbers and strings come back as Python's.
_ALSO_GIVES = {
    "java/lang/Number",
    "java/lang/CharSequence",
    "java/lang/Comparable",
    "java/io/Serializable",
}


def module_of(internal_name: str) -> str:
    """That of a class in no package is named after the class."""
    parts = internal_name.split("/")
    return ".".join(map(python_name, parts[:-1] or [parts[0].partition("$")[0]]))


class Annotations:
    """For one module. It notes the modules and the type variables that the module must declare."""

    def __init__(self, hierarchy: Hierarchy) -> None:
        self._hierarchy = hierarchy
        self.modules: dict[str, str] = {}  # the private name of each
        self.variables: set[str] = set()
        self.depth = 0  # of the class being written, which may not reuse an outer one's variables

    def _path(self, cls: Class) -> str:
        if cls.outer:
            outer = self._path(self._hierarchy.classes[cls.outer])
        else:
            module = module_of(cls.name)
            outer = self.modules.setdefault(
                module, "_j_" + module.replace("_", "_0").replace(".", "_")
            )
        return f"{outer}.{self._hierarchy.class_name(cls)}"

    def _arguments(self, kind: Type) -> list[str]:
        count = len(self._hierarchy.classes[kind.name].variables)
        return [self.result(argument) for argument in (*kind.arguments, *[ANY] * count)[:count]]

    def java_class(self, kind: Type) -> str:
        arguments = ", ".join(self._arguments(kind))
        return self._path(self._hierarchy.classes[kind.name]) + (arguments and f"[{arguments}]")

    def _variable(self, name: str) -> str:
        letters = "".join(filter(str.isalnum, name.rpartition(" ")[2]))
        scope = "m" if name.startswith(METHOD_VARIABLE) else self.depth or ""
        variable = f"_T{scope}_{letters}"
        self.variables.add(variable)
        return variable

    def result(self, kind: Type) -> str:
        if kind.name in _PLAIN:
            return _PLAIN[kind.name]
        if kind.name == ARRAY:
            return "_pyjvm.JavaArray"
        if kind.name.startswith((VARIABLE, METHOD_VARIABLE)):
            return self._variable(kind.name)
        is_known = kind.name in self._hierarchy.classes and kind.name not in _ALSO_GIVES
        return self.java_class(kind) if is_known else ANYTHING

    def parameter(self, kind: Type) -> str:
        if kind.name == ARRAY:
            items = f"_abc.Sequence[{self.parameter(kind.arguments[0])}]"
            return f"_pyjvm.JavaArray | {items} | _extensions.Buffer | None"
        if kind.name == OBJECT:
            return "_builtins.object"
        if kind.name in _PLAIN or kind.name not in self._hierarchy.classes:
            can_be_null = kind.name in _PLAIN and "/" in kind.name
            return self.result(kind) + " | None" * can_be_null
        return " | ".join(filter(None, (self.java_class(kind), self._alternative(kind), "None")))

    def _alternative(self, kind: Type) -> str | None:
        if kind.name in _ALSO_TAKES:
            return _ALSO_TAKES[kind.name].format(*self._arguments(kind))
        method = self._hierarchy.functional_method(kind)
        if method is None:
            return None
        parameters = ", ".join(map(self.result, method.parameters))
        result = "_builtins.object" if method.result.name == "V" else self.result(method.result)
        return f"_abc.Callable[[{parameters}], {result}]"
