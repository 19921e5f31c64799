"""Parsing the constant pool (JVMS 4.4)."""

from pyjvm.classfile.reader cimport Parser

# Leaves the entries unchecked if it sets parser.module_tag.
cdef extern void parse_constant_pool(Parser* parser) noexcept nogil
