"""Parsing a class's tables of interfaces, fields and methods."""

from pyjvm.classfile.reader cimport Parser

cdef extern void parse_interfaces(Parser* parser) noexcept nogil
cdef extern void parse_fields(Parser* parser) noexcept nogil
cdef extern void parse_methods(Parser* parser) noexcept nogil
