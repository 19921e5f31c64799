"""The parser's format checks, without a VM."""

import random

import pytest

from pyjvm._vm import check_class_file
from tests.classfiles import malformed, unsafe
from tests.classfiles.assembler import STATIC, ClassFile, u2

FORMAT_ERROR = "java/lang/ClassFormatError: "
WELL_FORMED = [case.to_bytes() for case in malformed.CASES if not case.complaint]


def error_of(data: bytes) -> str | None:
    return check_class_file(data, False)


@pytest.mark.parametrize("case", malformed.CASES, ids=lambda case: case.complaint or "accepted")
def test_rule(case: malformed.Case) -> None:
    error = error_of(case.to_bytes())
    if case.complaint:
        assert error is not None and case.complaint in error
    else:
        assert error is None


def test_instructions_and_stack_maps_are_left_to_the_verifier() -> None:
    assert {error_of(case.to_bytes()) for case in unsafe.CASES} == {None}


def test_preview_features_can_be_enabled() -> None:
    assert check_class_file(ClassFile(minor=65535).to_bytes(), True) is None


def test_magic_number() -> None:
    error = error_of(b"PK\3\4" + ClassFile().to_bytes()[4:])
    assert error == f"{FORMAT_ERROR}Incompatible magic value 1347093252 in class file <Unknown>"


def test_extra_bytes() -> None:
    error = error_of(ClassFile().to_bytes() + b"\0")
    assert error == f"{FORMAT_ERROR}Extra bytes at the end of class file T"


def test_bootstrap_arguments_beyond_their_attribute() -> None:
    """Updates of HotSpot word this differently, so it is not among the cases compared with it."""
    file = ClassFile()
    handle = file.handle(6, file.member("method", "A", "m", "()V"))
    file.add_attribute("BootstrapMethods", u2(1, handle, 1))
    assert "Invalid BootstrapMethods num_bootstrap_methods" in str(error_of(file.to_bytes()))


def test_every_prefix_is_truncated() -> None:
    errors = {error_of(data[:size]) for data in WELL_FORMED for size in range(min(len(data), 999))}
    assert errors == {f"{FORMAT_ERROR}Truncated class file"}


def test_duplicates_are_found_through_different_constants() -> None:
    file = ClassFile()
    file.add_field(0, "one", "I")
    file.add_field(0, "two", "I")
    assert 'Duplicate field name "one"' in str(error_of(file.to_bytes().replace(b"two", b"one")))


def test_tables_that_outgrow_the_first_allocation() -> None:
    file = ClassFile()
    code = file.code(handlers=[(0, 1, 0, 0)])
    for number in range(50):
        for dimensions in range(50):
            file.add_method(STATIC, f"m{number}", f"(){'[' * dimensions}I", code)
    assert error_of(file.to_bytes()) is None
    file.methods.append(file.methods[0])
    assert 'Duplicate method name "m0"' in str(error_of(file.to_bytes()))


def test_damage_gives_only_linkage_errors() -> None:
    chance = random.Random(1)
    errors = set()
    for _ in range(50_000):
        data = bytearray(chance.choice(WELL_FORMED))
        data[chance.randrange(len(data))] = chance.choice([0, 1, 255, chance.randrange(256)])
        errors.add(str(error_of(bytes(data))).partition(":")[0].removeprefix("java/lang/"))
    assert errors == {
        "None",
        "ClassFormatError",
        "NoClassDefFoundError",
        "UnsupportedClassVersionError",
    }
