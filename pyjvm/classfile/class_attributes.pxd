"""Parsing the attributes of the class itself."""

from pyjvm.classfile.reader cimport Parser

cdef extern void parse_class_attributes(Parser* parser) noexcept nogil
