"""Class files that break one rule of the format each, and odd ones that break none."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from tests.classfiles.assembler import (
    ABSTRACT,
    ANNOTATION,
    FINAL,
    INTERFACE,
    MODULE,
    NATIVE,
    OBJECT,
    PRIVATE,
    PROTECTED,
    PUBLIC,
    STATIC,
    STRICT,
    SUPER,
    VOLATILE,
    ClassFile,
    table,
    u2,
)

Edit = Callable[[ClassFile], object]
ACCEPTED = ""
AN_INTERFACE = PUBLIC | INTERFACE | ABSTRACT


@dataclass(frozen=True)
class Case:
    """`complaint` is part of the error that HotSpot gives, or ACCEPTED."""

    complaint: str
    edit: Edit = lambda c: None
    major: int = 69
    minor: int = 0
    access: int = PUBLIC | SUPER
    name: str = "T"
    superclass: str | None = OBJECT

    def to_bytes(self) -> bytes:
        """Make the class file."""
        file = ClassFile(self.name, self.superclass, self.access, self.major, self.minor)
        self.edit(file)
        return file.to_bytes()


def _until(major: int, case: Case) -> list[Case]:
    """The case of a rule that came after the given version, and the same class from before."""
    return [replace(case, major=major + 1), replace(case, complaint=ACCEPTED, major=major)]


def _both(first: Edit, second: Edit) -> Edit:
    return lambda c: (first(c), second(c))


def _twice(edit: Edit) -> Edit:
    return _both(edit, edit)


def _method(access: int, name: str = "m", descriptor: str = "()V") -> Edit:
    has_code = not access & (NATIVE | ABSTRACT)
    return lambda c: c.add_method(access, name, descriptor, *[c.code()] * has_code)


def _with_code(code: Callable[[ClassFile], bytes]) -> Edit:
    return lambda c: c.add_method(STATIC, "m", "()V", code(c))


def _in_method(name: str, body: bytes, count: int = 1) -> Edit:
    return lambda c: c.add_method(NATIVE, "m", "()V", *[c.attribute(name, body)] * count)


def _in_code(name: str, body: bytes, count: int = 1) -> Edit:
    return _with_code(lambda c: c.code("return", *[c.attribute(name, body)] * count))


def _variables(*rows: tuple[int, int, str, str, int], generic: int = 0) -> Edit:
    """The last `generic` rows go in a LocalVariableTypeTable."""

    def code(c: ClassFile) -> bytes:
        packed = [u2(a, n, c.text(name), c.text(kind), slot) for a, n, name, kind, slot in rows]
        split = len(rows) - generic
        return c.code(
            "return",
            c.attribute("LocalVariableTable", table(packed[:split])),
            c.attribute("LocalVariableTypeTable", table(packed[split:])),
        )

    return _with_code(code)


def _valued(descriptor: str, value: Callable[[ClassFile], int], access: int = STATIC) -> Edit:
    return lambda c: c.add_field(
        access, "f", descriptor, c.attribute("ConstantValue", u2(value(c)))
    )


def _inner(inner: str, outer: str, access: int = 0, count: int = 1, extra: bytes = b"") -> Edit:
    return lambda c: c.add_attribute(
        "InnerClasses", table([u2(c.cls(inner), c.cls(outer), 0, access)] * count) + extra
    )


def _handle(kind: int, member: str, name: str = "m") -> Edit:
    return lambda c: c.handle(kind, c.member(member, "A", name, "I" if name == "f" else "()V"))


def _bootstrap(c: ClassFile, *arguments: int, extra: bytes = b"") -> None:
    handle = c.handle(6, c.member("method", "A", "m", "()V"))
    entry = u2(handle, len(arguments), *arguments)
    c.add_attribute("BootstrapMethods", table([entry]) + extra)


def _component(c: ClassFile, name: str, descriptor: str, *attributes: bytes) -> None:
    c.add_attribute("Record", table([u2(c.text(name), c.text(descriptor)) + table(attributes)]))


def _integer(c: ClassFile) -> int:
    return c.constant(3, bytes(4))


VERSIONS = [
    *(Case(ACCEPTED, major=major) for major in range(45, 70)),
    Case(ACCEPTED, major=55, minor=7),
    Case("invalid major version", major=44),
    Case("more recent version of the Java Runtime (class file version 70.0)", major=70),
    Case("invalid non-zero minor version", major=56, minor=1),
    Case("preview features that are unsupported", major=68, minor=65535),
    Case("Preview features are not enabled", minor=65535),
]

CONSTANTS = [
    Case("Unknown constant tag 2", lambda c: c.constant(2, b"")),
    Case("Unknown constant tag 19", lambda c: c.constant(19, u2(c.text("m")))),
    Case("does not support constant tag 16", lambda c: c.constant(16, u2(1)), major=50),
    Case("does not support constant tag 17", lambda c: c.constant(17, u2(0, 1)), major=54),
    Case("Invalid constant pool index 999", lambda c: c.constant(7, u2(999))),
    Case("Invalid constant pool index 0", lambda c: c.constant(8, u2(0))),
    Case("Invalid constant pool index 2", lambda c: c.constant(8, u2(c.constant(5, bytes(8)) + 1))),
    Case("Invalid constant pool index 2", lambda c: c.constant(9, u2(c.cls("A"), c.cls("A")))),
    Case("Illegal UTF8", lambda c: c.text(b"eight ok then\0")),
    Case("Illegal UTF8", lambda c: c.text(b"a\0 in the first eight")),
    Case("Illegal UTF8", lambda c: c.text("\U0001f600")),
    Case("Illegal UTF8", lambda c: c.text(b"\xe2\x82")),
    Case("Illegal UTF8", lambda c: c.text(b"\x80")),
    *_until(47, Case("Illegal UTF8", lambda c: c.text(b"\xc1\x81"))),
    *_until(47, Case("Illegal UTF8", lambda c: c.text(b"\xe0\x9f\xbf"))),
    Case(ACCEPTED, lambda c: c.text(b"\xc0\x80\xed\xa0\xbd\xed\xb8\x80")),
    Case("Bad method handle kind", _handle(10, "method")),
    Case("(not a field)", _handle(1, "method")),
    Case("(not a method)", _handle(5, "interface")),
    Case("(not a method)", _handle(6, "interface"), major=51),
    Case(ACCEPTED, _handle(6, "interface"), major=52),
    Case("(not an interface method)", _handle(9, "method")),
    Case("Bad constructor name", _handle(8, "method")),
    Case("Bad method name", _handle(5, "method", "<init>")),
    Case("Bad method name", lambda c: c.member("method", "A", "<clinit>", "()V")),
    Case('illegal signature "()I"', lambda c: c.member("method", "A", "<init>", "()I")),
    Case('Field "f" in class', lambda c: c.member("field", "A", "f", "()V")),
    Case('Method "m" in class', lambda c: c.member("method", "A", "m", "I")),
    Case('Method "type" in class', lambda c: c.constant(16, u2(c.text("I")))),
    Case('CONSTANT_Dynamic "m"', lambda c: c.constant(17, u2(0, c.pair("m", "()V")))),
    Case("Illegal zero length", lambda c: c.pair("", "I")),
    Case("Illegal zero length", lambda c: c.pair("f", "")),
]


def _class_named(name: str) -> Edit:
    return lambda c: c.cls(name)


def _field(access: int = 0, name: str = "f", descriptor: str = "I") -> Edit:
    return lambda c: c.add_field(access, name, descriptor)


NAMES = [
    *(
        Case("Illegal class name", _class_named(name))
        for name in ("", "a.b", "a;", "/a", "a/", "a//b", "a[", "[", "[V", "[II", "[La")
    ),
    *(Case(ACCEPTED, _class_named(name)) for name in ("<a>", "a b", "1/é", "[" * 255 + "I")),
    Case("more than 255 dimensions", _class_named("[" * 256 + "I")),
    Case("Illegal class name", _class_named("a-b"), major=48),
    Case(ACCEPTED, _class_named("a/1é$_"), major=48),
    *(Case("Illegal field name", _field(name=name)) for name in ("", "a/b", "a.b", "[")),
    Case(ACCEPTED, _field(name="<f>")),
    Case("Illegal field name", _field(name="1f"), major=48),
    *(Case("Illegal method name", _method(0, name)) for name in ("<m>", "a>b", "a/b", "")),
    *(Case("illegal signature", _field(descriptor=text)) for text in ("", "V", "II", "La", "[")),
    *(
        Case("empty or contains illegal character", _field(descriptor=text))
        for text in ("L;", "La.b;", "La/;", "[L/a;")
    ),
    *(
        Case("illegal signature", _method(0, "m", text))
        for text in ("", "(", "()", "(V)V", "()VV", "I", "()[V")
    ),
    Case(ACCEPTED, _method(NATIVE, "m", "(La);)La(;")),
]

CLASSES = [
    Case("Illegal class modifiers in class", access=ABSTRACT | FINAL),
    *_until(49, Case("Illegal class modifiers", access=INTERFACE)),
    *_until(48, Case("Illegal class modifiers", access=AN_INTERFACE | SUPER)),
    *_until(48, Case("Illegal class modifiers", access=ANNOTATION)),
    *_until(52, Case("access_flag ACC_MODULE is set", access=MODULE)),
    Case("Bad class name", name="[I"),
    Case("Invalid superclass index 0", superclass=None),
    Case("Bad superclass name", superclass="[I"),
    Case("must have java.lang.Object", access=AN_INTERFACE, superclass="java/lang/Number"),
    Case("Bad interface name", lambda c: c.interfaces.append("[I")),
    Case("Duplicate interface name", _twice(lambda c: c.interfaces.append("java/lang/Runnable"))),
]

FIELDS = [
    Case("Illegal field modifiers in class T: 0x3", _field(PUBLIC | PRIVATE)),
    Case("Illegal field modifiers", _field(FINAL | VOLATILE)),
    Case("Illegal field modifiers", _field(PUBLIC | STATIC), access=AN_INTERFACE),
    Case('Duplicate field name "f" with signature "I"', _twice(_field())),
    Case(ACCEPTED, _both(_field(), _field(descriptor="J"))),
    Case(ACCEPTED, _valued("Z", _integer)),
    Case("Inconsistent constant value type", _valued("J", _integer)),
    Case(ACCEPTED, _valued("J", _integer, access=0)),
    Case("Bad initial value index 0", _valued("I", lambda c: 0)),
    Case("Bad string initial value", _valued("Ljava/lang/String;", _integer)),
    Case("Bad string initial value", _valued("LT;", lambda c: c.constant(8, u2(c.text("s"))))),
    Case("Unable to set initial value", _valued("[I", _integer)),
    Case("Wrong size 0 for field's", lambda c: c.add_field(0, "f", "I", c.attribute("Signature"))),
]

METHODS = [
    Case("Method m in class T has illegal modifiers: 0x5", _method(PUBLIC | PROTECTED)),
    Case("illegal modifiers", _method(ABSTRACT | STATIC)),
    Case("illegal modifiers", _method(ABSTRACT | STRICT), major=60),
    Case(ACCEPTED, _method(ABSTRACT | STRICT), major=61),
    Case("illegal modifiers", _method(STATIC, "<init>")),
    Case("illegal modifiers", _method(ABSTRACT), access=AN_INTERFACE),
    Case("illegal modifiers", _method(PUBLIC), access=AN_INTERFACE, major=51),
    Case(ACCEPTED, _method(PRIVATE | STATIC), access=AN_INTERFACE, major=52),
    Case("cannot have a method named <init>", _method(PUBLIC, "<init>"), access=AN_INTERFACE),
    *_until(50, Case("<clinit> is not static", _method(0, "<clinit>"))),
    *_until(50, Case("illegal signature", _method(STATIC, "<clinit>", "(I)V"))),
    Case("illegal signature", _method(0, "<init>", "()I")),
    Case("Too many arguments", _method(NATIVE, "m", f"(I{'J' * 127})V")),
    Case(ACCEPTED, _method(NATIVE | STATIC, "m", f"(I{'J' * 127})V")),
    Case("Arguments can't fit into locals", _method(0, "m", "(JJJ)V")),
    Case('Duplicate method name "m"', _twice(_method(0))),
    Case("Absent Code attribute", lambda c: c.add_method(0, "m", "()V")),
    Case("Code attribute in native", lambda c: c.add_method(NATIVE, "m", "()V", c.code())),
    Case("Multiple Code attributes", lambda c: c.add_method(0, "m", "()V", c.code(), c.code())),
    Case("Exception name has bad type", _in_method("Exceptions", u2(1, 1))),
    Case("Exceptions attribute has wrong length", _in_method("Exceptions", u2(0, 0))),
    Case("Multiple Exceptions attributes in", _in_method("Exceptions", u2(0), 2)),
    Case("Invalid MethodParameters", _in_method("MethodParameters", b"\1")),
    Case(ACCEPTED, _in_method("MethodParameters", b"\1" + u2(999, 0))),
    Case("Invalid Synthetic method attribute length 1", _in_method("Synthetic", b"\0")),
    *_until(48, Case("AnnotationDefault attributes for", _in_method("AnnotationDefault", b"", 2))),
    Case(ACCEPTED, _in_method("RuntimeVisibleAnnotations", u2(9, 1, 9, 1) + b"[\0\1" * 5000)),
]

X = (0, 1, "x", "I", 0)
CODE = [
    Case("Invalid method Code length 0", _with_code(lambda c: c.code(""))),
    Case("Code length 65536", _with_code(lambda c: c.code(f"bytes {'00' * 65536}"))),
    Case("Illegal exception table range", _with_code(lambda c: c.code(handlers=[(0, 0, 0, 0)]))),
    Case("Illegal exception table range", _with_code(lambda c: c.code(handlers=[(0, 2, 0, 0)]))),
    Case("Illegal exception table handler", _with_code(lambda c: c.code(handlers=[(0, 1, 1, 0)]))),
    Case("Catch type in exception table", _with_code(lambda c: c.code(handlers=[(0, 1, 0, 999)]))),
    Case("LineNumberTable attribute has wrong length", _in_code("LineNumberTable", u2(1))),
    Case("Invalid pc in LineNumberTable", _in_code("LineNumberTable", u2(1, 1, 7))),
    *_until(49, Case("Multiple StackMapTable", _in_code("StackMapTable", u2(0), 2))),
    Case("LocalVariableTable has wrong length", _in_code("LocalVariableTable", u2(1))),
    Case("Name index 0 in", _in_code("LocalVariableTable", u2(1, 0, 1, 0, 0, 0))),
    Case("Invalid start_pc 1", _variables((1, 0, "x", "I", 0))),
    Case("Invalid length 2", _variables((0, 2, "x", "I", 0))),
    Case("Invalid index 5", _variables((0, 1, "x", "J", 5))),
    Case("Illegal field name", _variables((0, 1, "a.b", "I", 0))),
    *_until(48, Case("Duplicated LocalVariableTable", _variables(X, X))),
    Case(ACCEPTED, _variables(X, X, generic=1)),
    Case(ACCEPTED, _variables(X, generic=1)),
    Case("Duplicated LocalVariableTypeTable", _variables(X, X, X, generic=2)),
    Case("does not match any LVT entry", _variables(X, (0, 1, "y", "I", 0), generic=1)),
]


def _attribute(name: str, body: bytes = b"") -> Edit:
    return lambda c: c.add_attribute(name, body)


def _nest_host(c: ClassFile) -> None:
    c.add_attribute("NestHost", u2(c.cls("A")))


NO_MEMBERS = _attribute("NestMembers", u2(0))
ATTRIBUTES = [
    Case(ACCEPTED, _twice(_attribute("Unheard", b"of"))),
    Case("Attribute name has bad constant pool index 0", lambda c: c.attributes.append(bytes(6))),
    Case("Wrong SourceFile attribute length", _attribute("SourceFile")),
    Case("Invalid SourceFile attribute", _attribute("SourceFile", u2(0))),
    Case("Multiple SourceFile", _twice(_attribute("SourceFile", u2(1)))),
    Case("Multiple SourceDebugExtension", _twice(_attribute("SourceDebugExtension"))),
    Case("Invalid Deprecated classfile attribute length 1", _attribute("Deprecated", b"\0")),
    *_until(48, Case("Invalid constant pool index 0 in Signature", _attribute("Signature", u2(0)))),
    Case("inner_class_info_index 0", _attribute("InnerClasses", u2(1, 0, 0, 0, 0))),
    Case("Outer class is an array", _inner("A", "[I")),
    Case("both outer and inner", _inner("A", "A")),
    Case("Illegal class modifiers", _inner("A", "T", ABSTRACT | FINAL)),
    *_until(48, Case("Duplicate entry in InnerClasses", _inner("A", "T", count=2))),
    *_until(48, Case("Wrong InnerClasses attribute length", _inner("A", "T", extra=b"\0"))),
    Case("Wrong EnclosingMethod attribute length 0", _attribute("EnclosingMethod")),
    Case("Invalid class index in EnclosingMethod", _attribute("EnclosingMethod", u2(0, 0))),
    Case("out-of-bounds class index", _attribute("EnclosingMethod", u2(999, 0))),
    *_until(54, Case("Nest-host class_info_index 0", _attribute("NestHost", u2(0)))),
    Case("Nest member class_info_index 0", _attribute("NestMembers", u2(1, 0))),
    Case("Conflicting NestHost and NestMembers", _both(_nest_host, NO_MEMBERS)),
    Case("Conflicting NestMembers and NestHost", _both(NO_MEMBERS, _nest_host)),
    *_until(60, Case("in final class", _attribute("PermittedSubclasses", u2(0)), access=FINAL)),
    Case("Wrong PermittedSubclasses attribute", _attribute("PermittedSubclasses", u2(0, 0))),
    *_until(59, Case("Record attribute has wrong length", _attribute("Record", u2(0, 0)))),
    Case("Illegal field name", lambda c: _component(c, "a.b", "I")),
    Case("0 in Record component", lambda c: _component(c, "a", "I", c.attribute("Signature"))),
    Case("Missing BootstrapMethods", lambda c: c.constant(18, u2(0, c.pair("m", "()V")))),
    Case("Short length", _both(lambda c: c.constant(17, u2(1, c.pair("f", "I"))), _bootstrap)),
    Case("bootstrap_method_index 1", _attribute("BootstrapMethods", u2(1, 1, 0))),
    Case("argument_index", lambda c: _bootstrap(c, c.text("a"))),
    Case(ACCEPTED, lambda c: _bootstrap(c, _integer(c), c.cls("A"))),
    Case("Bad length on BootstrapMethods", lambda c: _bootstrap(c, extra=b"\0")),
]

CASES = [*VERSIONS, *CONSTANTS, *NAMES, *CLASSES, *FIELDS, *METHODS, *CODE, *ATTRIBUTES]
