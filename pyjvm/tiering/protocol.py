"""What the VM and the compiler's worker say to each other, and what the cache holds.

The build turns this into `tiering_protocol.pxd`. A request is a list of observations: answers
to probes of the live VM. The compiler notes each one that it relies on as a fact, and the VM
links cached code by probing again. Subjects are symbols: a Method*, a class id, an Object* or
the address of a static field. In a fact a symbol is the number of a link slot; 0 is the root.
"""

import struct
from enum import IntEnum, IntFlag, auto


class Probe(IntEnum):
    """A question about a subject, with one argument."""

    # Of a method. Where there is an argument it is a step, unless it says otherwise.
    METHOD_FINGERPRINT = auto()
    BREADTH = auto()  # how much the step has been seen to do: a Breadth
    OPERAND = auto()  # a class, a static field's address or a constant
    FIELD = auto()  # a field's place, with its FieldTrait above it
    STATIC_VALUE = auto()
    CALLEE = auto()
    APPENDIX = auto()
    RECEIVER = auto()  # a class seen at a call; the argument is its fingerprint over the step
    CATCH_CLASS = auto()  # the argument is a handler
    GETTER_FIELD = auto()  # the place of the field that the method returns
    BOOLEAN_ARRAY = auto()  # that class, whatever the method
    OWNER = auto()  # the class that declares it
    TARGET = auto()  # the method selected by the class that is the argument
    # Of a class.
    CLASS_FINGERPRINT = auto()
    SUBTYPE = auto()  # the argument is a class; a request leaves out the answers that are 0
    COMPONENT = auto()
    # Of an object.
    CLASS_OF = auto()
    LENGTH = auto()
    TRUSTED_REFERENCE = auto()  # in a field or element that never changes, by its offset
    TRUSTED_NUMBER = auto()
    ENTRY_POINT = auto()  # the Method behind a MethodHandle or a MemberName
    # The rest only advise, or follow from a fingerprint, so they are never facts.
    INVOCATIONS = auto()
    BACK_EDGES = auto()
    CALL_COUNT = auto()
    CALL_OPERATION = auto()
    IS_VIRTUAL = auto()
    RESULT_TYPE = auto()
    PROFILE = auto()  # a receiver class; the argument is its rank over the step
    PROFILE_SHARE = auto()  # likewise, its percentage of the calls, if enough were sampled
    INTRINSIC = auto()  # the operation that stands in for the method
    CATCHES_ERRORS = auto()  # whether that handler names OutOfMemoryError or a superclass
    METHOD_TRAITS = auto()  # its marks over its access flags
    INSTANCE_SIZE = auto()
    ELEMENT_SHIFT = auto()
    DEPTH = auto()  # in displays; LEAF_DEPTH if it can have no subtypes
    STRING_FIELD = auto()  # the place of `value` (0) or `coder` (1)
    FAILURE = auto()  # the root's nth failed speculation: a fingerprint over a loop's step
    IS_PRINTED = auto()  # whether the user has asked to see the root's code
    # The value of these is the size of the bytes that follow the observation.
    NAME = auto()
    PARAMETER_TYPES = auto()
    REGISTER_CODE = auto()
    BREADTHS = auto()
    CATCH_TYPES = auto()  # the name that each handler catches, or none, ended by a NUL
    OPTIONS = auto()  # of the root: the flags that steer the compiler, as lines of name=value


class Breadth(IntEnum):
    """An instruction only ever moves down this list."""

    UNREACHED = 0
    REACHED = auto()
    ONE_RECEIVER = auto()
    TWO_RECEIVERS = auto()
    MANY_RECEIVERS = auto()


class Check(IntEnum):
    """What linking does with the answer to a fact's probe."""

    EQUALS = 0  # it must be `value`
    BINDS = auto()  # it goes into the slot `value`, or must be what is there already
    # The rest are notes, which no code depends on.
    AT_MOST = auto()  # if it exceeds `value`, the code is still right but may trap
    RECALLS = auto()  # the profile had this count or, for each bit, had reached the step
    AWAITED = 8  # added to a fact's check: a gate waits for it, so it may have no answer yet


class FieldTrait(IntFlag):
    """Shifted left by TRAIT_SHIFT. Below lie a hash of the field's name, and its offset."""

    VOLATILE = auto()
    FINAL = auto()


class Outcome(IntEnum):
    """The worker's answer to a request."""

    COMPILED = 0
    REFUSED = auto()
    NO_COMPILER = auto()


class Limit(IntEnum):
    """Sizes that both sides must agree on."""

    STEP_BITS = 20  # "x over a step" is x << STEP_BITS | step
    GUESS = 1 << 19  # added to the step of a receiver that is one of many
    SITE_BITS = 20  # a site's number is its unit's index over the offset of its words
    NAME_SHIFT = 32
    TRUSTED_BIT = 47  # the top of that name's hash: only a constructor changes the field
    TRAIT_SHIFT = 48
    MARKS_SHIFT = 16
    LEAF_DEPTH = 255
    ARGUMENTS = 16
    REASON_SIZE = 200
    SAMPLED_COUNT = 2000  # a method with lower counts has too few samples of its calls
    FRAME_SLOT = 0  # as the width of a move in an exit's words
    REFERENCE = 3  # likewise
    ELEMENTS = 5  # likewise: all those of an array on the stack
    BOXED = 6  # likewise: the number in an Integer or a Long


# Each field is (C type, name); the records have no padding.
RECORDS = {
    # Followed by `size` bytes of observations. `osr_step` is 0 for the method's own entry.
    "RequestHeader": "u64 root, u32 osr_step, u32 level, u64 size",
    "Observation": "u64 probe, u64 subject, u64 argument, u64 value",
    "Batch": "u64 offset, u64 size",
    "Reply": "u32 outcome, u32 length",  # followed by the reason for a refusal
    # Precedes a request in the spool. Code that is newer than `looked_up` was not seen by the run.
    "Ticket": "u64 fingerprint, u64 heat, u64 looked_up",
    "Fact": "u16 probe, u16 check, u32 subject, u64 argument, u64 value",
    # A method's entry in the cache is a run of these, newest first. Each is followed by its
    # facts, its notes, its failures, the words that describe its call sites, exits and gates,
    # and any remarks that the options ask for, which end with a NUL.
    "Variant": (
        "u64 module, u32 unit, u32 size, u32 osr_step, u32 level,"
        " u32 slot_count, u32 fact_count, u32 note_count, u32 first_gate,"
        " u32 failure_count, u32 word_count"
    ),
}


def _layout(name: str) -> struct.Struct:
    codes = {"u16": "H", "u32": "I", "u64": "Q"}
    return struct.Struct("<" + "".join(codes[f.split()[0]] for f in RECORDS[name].split(",")))


REQUEST_HEADER, OBSERVATION, BATCH, REPLY, TICKET, FACT, VARIANT = map(_layout, RECORDS)
