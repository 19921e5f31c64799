"""The tables of numbers that the routines use, each computed from its definition."""

import decimal
import math
from collections.abc import Iterator, Sequence
from decimal import Decimal

PRECISION = 45  # decimal digits: more than two doubles hold
CRC_POLYNOMIALS = (0xEDB88320, 0x82F63B78)  # of CRC-32 and CRC-32C, with the bits reversed
Table = tuple[str, Sequence[int | float]]  # a C type, and the values


def _times_x(remainder: int, polynomial: int, power: int) -> int:
    for _ in range(power):
        remainder = remainder >> 1 ^ polynomial * (remainder & 1)
    return remainder


def _crc_tables(polynomial: int) -> Iterator[int]:
    """The remainder of each byte, followed by none to seven bytes of zeros."""
    table = list(range(256))
    for _ in range(8):
        table = [_times_x(entry, polynomial, 8) for entry in table]
        yield from table


def _crc_folds(polynomial: int) -> Iterator[int]:
    """What moves each half of a block further on, by none to 16 blocks."""
    one = 1 << 31
    for blocks in range(17):
        yield from (_times_x(one, polynomial, 128 * blocks + half) << 1 for half in (32, -32))


def _sha2_constants() -> list[int]:
    """The first 64 bits of the fractions of the cube roots of the first 80 primes."""
    primes = [n for n in range(2, 410) if all(n % divisor for divisor in range(2, n))]
    return [int(Decimal(prime) ** (Decimal(1) / 3) % 1 * 2**64) for prime in primes]


def _keccak_constants() -> Iterator[int]:
    """FIPS 202, algorithms 5 and 6."""
    register = 1
    for _ in range(24):
        constant = 0
        for j in range(7):
            constant |= (register & 1) << 2**j - 1
            register = register << 1 ^ 0x171 * (register >> 7)
        yield constant


def _keccak_rotations() -> list[int]:
    """FIPS 202, algorithm 2."""
    rotations, x, y = [0] * 25, 1, 0
    for t in range(24):
        rotations[x + 5 * y] = (t + 1) * (t + 2) // 2 % 64
        x, y = y, (2 * x + 3 * y) % 5
    return rotations


def _integer_tables() -> dict[str, Table]:
    sha2 = _sha2_constants()
    return {
        # The zeros are for the lanes of a vector that lie past the end.
        "POWERS_OF_31": ("u32", [pow(31, n, 2**32) for n in range(64, -1, -1)] + [0] * 16),
        "CRC_TABLES": ("u32", [entry for p in CRC_POLYNOMIALS for entry in _crc_tables(p)]),
        "CRC_FOLDS": ("u64", [entry for p in CRC_POLYNOMIALS for entry in _crc_folds(p)]),
        # Orders of bytes: from groups of three to a 24-bit number in each word, and back.
        "BASE64_SPREAD": ("u8", [i // 4 * 3 + max(2 - i % 4, 0) for i in range(64)]),
        "BASE64_GATHER": ("u8", [i // 3 * 4 + 2 - i % 3 for i in range(64)]),
        "MD5_CONSTANTS": ("u32", [int(abs(math.sin(i + 1)) * 2**32) for i in range(64)]),
        "MD5_ROTATIONS": ("u8", [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21]),
        "SHA256_CONSTANTS": ("u32", [constant >> 32 for constant in sha2[:64]]),
        "SHA512_CONSTANTS": ("u64", sha2),
        "KECCAK_CONSTANTS": ("u64", list(_keccak_constants())),
        "KECCAK_ROTATIONS": ("u8", _keccak_rotations()),
    }


def _pair(number: Decimal) -> list[float]:
    """Two doubles whose sum is the number."""
    return [float(number), float(number - Decimal(float(number)))]


def _floating_tables() -> dict[str, Table]:
    two, inverses = Decimal(2), [128 / step for step in range(96, 193)]
    return {
        "LN_2": ("double", _pair(two.ln())),
        "LOG10_2": ("double", _pair(two.log10())),
        "LOG10_E": ("double", _pair(1 / Decimal(10).ln())),
        "LOG10_TABLE": ("double", [x for c in inverses for x in (c, *_pair(-Decimal(c).log10()))]),
        "POWERS_OF_2": ("double", [x for n in range(64) for x in _pair(two ** (Decimal(n) / 64))]),
    }


def generate() -> dict[str, str]:
    """Return the tables, and their declarations for Cython."""
    with decimal.localcontext(prec=PRECISION):
        tables = _integer_tables() | _floating_tables()
    header = ['#pragma once\n#include "types.h"']
    declarations = [
        "from pyjvm.system.types cimport u8, u32, u64",
        'cdef extern from "routine_constants.h" nogil:',
    ]
    for name, (c_type, values) in tables.items():
        literals = (value.hex() if isinstance(value, float) else hex(value) for value in values)
        header.append(f"static const {c_type} {name}[] = {{{', '.join(literals)}}};")
        declarations.append(f"    const {c_type} {name}[]")
    return {
        "routine_constants.h": "\n".join([*header, ""]),
        "routine_constants.pxd": "\n".join([*declarations, ""]),
    }
