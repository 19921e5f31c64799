"""Methods that break one rule of verification each, and odd ones that break none."""

from dataclasses import dataclass

from tests.classfiles.assembler import OBJECT, STATIC, ClassFile, u2
from tests.classfiles.malformed import ACCEPTED

STRING, NUMBER, THROWABLE = "java/lang/String", "java/lang/Number", "java/lang/Throwable"
LIST, ABSTRACT_LIST = "java/util/List", "java/util/AbstractList"
INITIALIZE = f"invokespecial method {OBJECT} <init> ()V"
BAD_OPERAND, BAD_LOCAL = "Bad type on operand stack", "Bad local variable type"
BAD_TARGET, BAD_HANDLER = "Inconsistent stackmap frames", "does not match the one at exception"
BAD_CONSTANT, MISSING = "Illegal type at constant pool entry", "NoClassDefFoundError: "


@dataclass(frozen=True)
class Case:
    """`complaint` is part of the error that HotSpot gives, or ACCEPTED."""

    complaint: str
    source: str  # see Assembly
    method: str = "static m ()V"
    superclass: str = OBJECT
    major: int = 69
    stack_map: str | None = None  # in hexadecimal

    def to_bytes(self) -> bytes:
        """Make the class T, which also has the field `int own`."""
        file = ClassFile(superclass=self.superclass, major=self.major)
        *static, name, descriptor = self.method.split()
        maps = [] if self.stack_map is None else [bytes.fromhex(self.stack_map)]
        code = file.code(self.source, *(file.attribute("StackMapTable", body) for body in maps))
        file.add_field(0, "own", "I")
        file.add_method(STATIC * len(static), name, descriptor, code)
        return file.to_bytes()


def _assigning(complaint: str, source: str, target: str) -> Case:
    return Case(complaint, "aload_0 ; areturn", f"static m ({source}){target}")


def _switch(opcode: str, *operands: int, padding: str = "0000") -> str:
    """The switch is at index 1, and each of its offsets may be 39."""
    words = b"".join(u2(operand >> 16, operand) for operand in operands).ljust(36, b"\0")
    return f"iconst_0 ; bytes {opcode} {padding} {words[: 4 * len(operands)].hex()} ; frame ; " + (
        f"bytes {words[4 * len(operands) :].hex()} ; frame ; return"
    )


SHAPES = [
    Case("Bad instruction", "bytes ff ; return"),
    Case("Bad instruction", "return ; bytes 11 00"),
    Case("Bad instruction", "return ; bytes c4"),
    Case("Bad instruction", "iconst_0 ; bytes aa 0000 00000000"),
    Case("Bad instruction", "bytes c4 00 0000"),
    Case("Bad wide instruction", "bytes c4 a9 0000"),
    Case("Bad instruction: a8", "jsr 0"),
    Case("Control flow falls through code end", "nop"),
    Case("Expecting a stack map frame", "return ; return"),
    Case("Expecting a stackmap frame at branch target 3", "goto 3 ; return"),
    Case("branch target -1", "goto -1"),
    Case("Illegal target of jump", "goto_w 2147483647"),
    Case(ACCEPTED, "goto_w b ; a: ; frame ; return ; b: ; frame ; goto_w a"),
    Case(ACCEPTED, "return ; a: ; frame long / int ; i2l ; lload_0 ; lcmp ; goto a"),
    Case(ACCEPTED, _switch("aa", 39, 1, 2, 39, 39)),
    Case(ACCEPTED, _switch("ab", 39, 2, -1, 39, 1, 39, padding="0101")),
    Case("Bad lookupswitch instruction", _switch("ab", 39, 2, 1, 39, 1, 39)),
    Case("Expecting a stackmap frame", _switch("aa", 39, 1, 2, 39, 38)),
    Case("Bad instruction", _switch("aa", 39, -(2**31), 2**31 - 1)),
    Case("Illegal exception table start_pc 1", "bipush 0 ; return ; catch 1 2 2"),
    Case("Illegal exception table end_pc 1", "bipush 0 ; return ; catch 0 1 2"),
    Case("Illegal exception table handler_pc 1", "bipush 0 ; return ; catch 0 2 1"),
    Case("Catch type is not a subclass", f"return ; catch 0 1 0 {STRING}"),
]

STACK_MAPS = [
    Case(ACCEPTED, "return", stack_map=""),
    Case(ACCEPTED, "return", stack_map="0000 00"),
    Case("access beyond the end", "return", stack_map="0001 40"),
    Case("wrong attribute size", "return", stack_map="0001"),
    Case("wrong attribute size", "return", stack_map="0001 00 00"),
    Case("reserved frame type", "return", stack_map="0001 80 0000"),
    Case("bad verification type", "return", stack_map="0001 40 09"),
    Case("bad class index", "return", stack_map="0001 40 07 0000"),
    Case("bad offset for Uninitialized", "return", stack_map="0001 40 08 0000"),
    Case("bad offset", "bipush 0 ; return", stack_map="0001 01"),
    Case("bad offset", "return", stack_map="0002 00 00"),
    Case("bad type array size", "return", stack_map="0001 fa 0000"),
    Case("bad type array size", "frame long long long int ; return"),
    Case(ACCEPTED, "nop ; iload_0 ; return", "static m (IJ)V", stack_map="0001 fa 0001"),
    Case(BAD_LOCAL, "nop ; iload_0 ; return", "static m (IJ)V", stack_map="0001 f9 0001"),
    Case(ACCEPTED, "return ; lload_0 ; fload_2 ; return", stack_map="0001 fd 0001 04 02"),
    Case("Instruction type does not match", "iconst_0 ; frame ; return"),
    Case(BAD_TARGET, "iconst_0 ; goto a ; a: ; frame / float ; return"),
    Case(BAD_TARGET, "goto a ; a: ; frame int ; return"),
    Case(ACCEPTED, "lconst_0 ; frame / top top ; return"),
    Case(
        ACCEPTED,
        "iload_0 ; ifeq a ; lconst_0 ; goto b ; a: ; frame ; aconst_null ; iconst_1 ; "
        "b: ; frame / top top ; iconst_2 ; ireturn",
        "static m (I)I",
    ),
    Case(BAD_OPERAND, "iconst_0 ; frame / top ; pop ; return"),
    Case(BAD_OPERAND, "lconst_0 ; frame / top top ; pop2 ; return"),
    Case(BAD_LOCAL, "frame ; iload_0 ; return", "static m (I)V"),
]

OPERANDS = [
    Case("Operand stack underflow", "pop"),
    Case("Operand stack overflow", "iconst_0 ; lconst_0 ; lconst_0 ; lconst_0"),
    Case(BAD_OPERAND, "fconst_0 ; iconst_0 ; iadd"),
    Case(BAD_OPERAND, "dconst_0 ; lneg"),
    Case(BAD_OPERAND, "lconst_0 ; lconst_0 ; lshl"),
    Case(BAD_OPERAND, "iconst_0 ; monitorenter"),
    Case(BAD_OPERAND, "ldc =s ; athrow"),
    *(Case(BAD_OPERAND, f"lconst_0 ; {name}") for name in ("pop", "dup", "swap")),
    *(Case(BAD_OPERAND, f"lconst_0 ; iconst_0 ; {name}") for name in ("pop2", "dup_x1", "dup2")),
    Case(BAD_OPERAND, "lconst_0 ; lconst_0 ; dup2_x1"),
    Case(BAD_OPERAND, "lconst_0 ; iconst_0 ; lconst_0 ; dup2_x2"),
    Case(ACCEPTED, "lconst_0 ; fconst_0 ; dup_x2 ; f2i ; lshl ; pop2 ; fneg ; return"),
    Case(ACCEPTED, "fconst_0 ; iconst_0 ; swap ; fneg ; pop ; ineg ; return"),
    Case(BAD_LOCAL, "iload_0"),
    Case(BAD_LOCAL, "iinc 0 1", "static m (F)V"),
    Case(BAD_LOCAL, "aload_0", "static m (I)V"),
    Case(BAD_LOCAL, "iconst_0 ; istore_1 ; lload_0", "static m (J)V"),
    Case(BAD_LOCAL, "lconst_0 ; lstore_0 ; lload_1", "static m (IJ)V"),
    Case(BAD_LOCAL, "lconst_0 ; lstore_1 ; iload_2", "static m (III)V"),
    Case("get long/double overflows locals", "lload 5"),
    Case("Local variable table overflow", "lconst_0 ; lstore 5"),
    Case("Local variable table overflow", "bytes c4 15 ffff"),
    Case("Method does not expect a return value", "iconst_0 ; ireturn"),
    Case("Method expects a return value", "return", "static m ()I"),
    Case("Bad return type", "lconst_0 ; lreturn", "static m ()D"),
    Case(ACCEPTED, "iconst_5 ; ireturn", "static m ()Z"),
    Case("Illegal constant pool index 0", "ldc #0"),
    Case(BAD_CONSTANT, "ldc 1L"),
    Case(BAD_CONSTANT, "ldc2_w 1"),
    Case(BAD_CONSTANT, "ldc #1"),
    Case(BAD_CONSTANT, "getstatic method T m ()V"),
]

ARRAYS = [
    Case("in iaload", "aload_0 ; iconst_0 ; iaload", "static m ([F)V"),
    Case("in aaload", "aload_0 ; iconst_0 ; aaload", "static m ([I)V"),
    Case("in baload", "aload_0 ; iconst_0 ; baload", "static m ([C)V"),
    Case("in aastore", "ldc =s ; iconst_0 ; aconst_null ; aastore"),
    Case("in arraylength", "ldc =s ; arraylength"),
    Case(ACCEPTED, "aload_0 ; iconst_0 ; baload ; ireturn", "static m ([Z)I"),
    Case(ACCEPTED, "aload_0 ; iconst_0 ; aaload ; areturn", "static m ([[I)[I"),
    Case(ACCEPTED, "aconst_null ; iconst_0 ; aaload ; athrow"),
    Case(ACCEPTED, "iconst_0 ; anewarray [LT; ; areturn", "static m ()[[LT;"),
    Case("Illegal newarray instruction", "iconst_0 ; newarray 3"),
    Case("more than 255 dimensions", f"iconst_0 ; anewarray {'[' * 255}I"),
    Case("Illegal dimension", "multianewarray [I 2"),
    Case("Illegal dimension", "multianewarray [I 0"),
    Case("index in multianewarray", "multianewarray T 1"),
    Case("Illegal new instruction", "new [I"),
    Case("Expecting reference to class", "aconst_null ; getfield field [I length I"),
]

ASSIGNMENTS = [
    _assigning(ACCEPTED, "Ljava/lang/Long;", f"L{NUMBER};"),
    _assigning("Bad return type", f"L{NUMBER};", "Ljava/lang/Long;"),
    _assigning(ACCEPTED, "[[I", f"[L{OBJECT};"),
    _assigning("Bad return type", "[I", f"[L{OBJECT};"),
    _assigning("Bad return type", "[B", "[Z"),
    _assigning("Bad return type", f"L{OBJECT};", "[I"),
    _assigning(ACCEPTED, "[I", "Ljava/io/Serializable;"),
    _assigning("Bad return type", "[I", f"L{LIST};"),
    _assigning("Bad return type", "[I", f"L{NUMBER};"),
    # Classes that are absent matter only if the verifier has to load them.
    _assigning(ACCEPTED, "LA;", "LA;"),
    _assigning(ACCEPTED, "LA;", f"L{OBJECT};"),
    _assigning(ACCEPTED, "[LA;", f"[L{LIST};"),
    _assigning(MISSING + "A", "LA;", f"L{NUMBER};"),
    _assigning(MISSING + "B", "LA;", "LB;"),
    _assigning(MISSING + "B", "[I", "LB;"),
    Case(ACCEPTED, "aconst_null ; checkcast A ; getfield field A f LB; ; instanceof C ; return"),
    Case(MISSING + "A", "return ; frame / A ; athrow ; catch 0 1 1 A"),
]

CONSTRUCTOR = "<init> ()V"
CONSTRUCTION = [
    Case("must call super() or this()", "return", CONSTRUCTOR),
    Case("Bad <init> method call", f"aload_0 ; invokespecial method A {CONSTRUCTOR}", CONSTRUCTOR),
    Case("Call to wrong <init> method", f"new T ; {INITIALIZE}"),
    Case("when invoking <init>", f"new {OBJECT} ; dup ; {INITIALIZE} ; {INITIALIZE}"),
    Case(BAD_OPERAND, "new T ; getfield field T own I"),
    Case(BAD_OPERAND, "new T ; checkcast T"),
    Case(ACCEPTED, "new T ; dup ; monitorenter ; astore_0 ; aload_0 ; monitorexit ; return"),
    Case(
        ACCEPTED, f"new {OBJECT} ; dup ; astore_0 ; {INITIALIZE} ; aload_0 ; checkcast T ; return"
    ),
    Case(BAD_TARGET, "a: ; frame ; new T ; goto a"),
    Case("pool index 999", f"return ; frame / new@a ; {INITIALIZE} ; a: ; new #999"),
    Case(
        ACCEPTED,
        f"aload_0 ; iconst_0 ; putfield field T own I ; aload_0 ; {INITIALIZE} ; return",
        CONSTRUCTOR,
    ),
    Case("in putfield", "aload_0 ; iconst_0 ; putfield field T other I", CONSTRUCTOR),
    Case(BAD_TARGET, "goto a ; a: ; frame top ; return", CONSTRUCTOR),
    *(
        Case(
            BAD_HANDLER,
            f"aload_0 ; {INITIALIZE} ; return ; frame {this} / {THROWABLE} ; athrow ; catch 1 4 5",
            CONSTRUCTOR,
        )
        for this in ("this", "T", "top")
    ),
    *(
        Case(
            complaint,
            f"fconst_0 ; fstore_0 ; return ; frame int / {THROWABLE} ; athrow ; catch 0 {end} 3",
            "static m (I)V",
        )
        for complaint, end in ((ACCEPTED, 2), (BAD_HANDLER, 3))
    ),
]

SIZE = f"aconst_null ; invokeinterface interface {LIST} size ()I"
CLONE = f"aload_0 ; invokevirtual method {OBJECT} clone ()L{OBJECT}; ; return"
MODIFICATIONS = f"aload_0 ; getfield field {ABSTRACT_LIST} modCount I ; return"
CALLS = [
    Case(BAD_OPERAND, "iconst_0 ; fconst_0 ; invokestatic method T m (FI)V"),
    Case("Inconsistent args count", f"{SIZE} 2 0"),
    Case("Fourth operand byte", f"{SIZE} 1 1"),
    Case("Illegal call to internal method", f"invokestatic method T {CONSTRUCTOR}"),
    Case("Illegal call to internal method", "invokespecial interface T <clinit> ()V"),
    Case(BAD_CONSTANT, "invokevirtual interface A m ()V"),
    Case(BAD_CONSTANT, "invokestatic interface A m ()V", major=51),
    Case(ACCEPTED, "invokestatic interface A m ()V ; return", major=52),
    Case("isn't assignable to reference class", f"invokespecial method {STRING} m ()V"),
    Case("not in a direct superinterface", f"invokespecial interface {LIST} size ()I"),
    Case("not in a direct superinterface", f"invokespecial method {LIST} size ()I"),
    Case(BAD_OPERAND, f"ldc =s ; invokespecial method {OBJECT} hashCode ()I"),
    Case("protected data in invokevirtual", CLONE, f"static m (L{STRING};)V"),
    Case(ACCEPTED, CLONE, "static m (LT;)V"),
    Case(ACCEPTED, CLONE, "static m ([I)V"),
    Case("data in getfield", MODIFICATIONS, f"static m (L{ABSTRACT_LIST};)V", ABSTRACT_LIST),
    Case(ACCEPTED, MODIFICATIONS, "m ()V", ABSTRACT_LIST),
    Case(
        "protected <init> method",
        f"new {ABSTRACT_LIST} ; invokespecial method {ABSTRACT_LIST} {CONSTRUCTOR}",
        superclass=ABSTRACT_LIST,
    ),
]

EARLY_STORE = "aload_0 ; iconst_0 ; putfield field T"
SUBROUTINE = "jsr a ; return ; a: ; astore_0 ; ret 0"
OLD_VERSIONS = [
    Case(ACCEPTED, SUBROUTINE, major=45),
    Case(ACCEPTED, SUBROUTINE, major=50),
    Case(ACCEPTED, "goto a ; a: ; return", major=50),
    Case("reserved frame type", "return", major=50, stack_map="0001 80 0000"),
    Case("Operand stack underflow", "pop ; return", major=50),
    Case("Unable to pop operand", "pop ; return", major=49),
    Case("Recursive call to jsr", "jsr a ; return ; a: ; astore_0 ; jsr a ; ret 0", major=49),
    Case("Register 0 contains wrong type", "iconst_0 ; istore_0 ; ret 0", major=49),
    Case(
        "Expecting to find object",
        f"{EARLY_STORE} other I ; aconst_null ; athrow",
        CONSTRUCTOR,
        major=49,
    ),
    Case(ACCEPTED, f"{EARLY_STORE} own I ; aconst_null ; athrow", CONSTRUCTOR, major=49),
    Case(
        ACCEPTED,
        f"aload_0 ; invokevirtual method {ABSTRACT_LIST} isEmpty ()Z ; return",
        f"static m (L{ABSTRACT_LIST};)V",
        ABSTRACT_LIST,
        49,
    ),
    Case(ACCEPTED, "return ; pop2 ; pop2 ; lload_0 ; athrow ; catch 1 2 2", major=49),
    Case("Falling off the end", "nop", major=49),
    Case("must call super() or this()", "return", CONSTRUCTOR, major=49),
    Case("catch_type not a subclass", f"return ; athrow ; catch 0 1 1 {STRING}", major=49),
    Case(
        "Bad access to protected",
        MODIFICATIONS,
        f"static m (L{ABSTRACT_LIST};)V",
        ABSTRACT_LIST,
        49,
    ),
    Case("Bad access to protected", CLONE, f"static m (L{STRING};)V", major=49),
    Case(MISSING + "B", "aload_0 ; areturn", "static m (LA;)LB;", major=49),
    Case(ACCEPTED, "aload_0 ; areturn", f"static m (LA;)L{LIST};", major=49),
]

CASES = [
    *SHAPES,
    *STACK_MAPS,
    *OPERANDS,
    *ARRAYS,
    *ASSIGNMENTS,
    *CONSTRUCTION,
    *CALLS,
    *OLD_VERSIONS,
]
