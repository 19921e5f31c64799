"""Writing the class of a lambda whose description has been checked."""

from pyjvm.runtime.model cimport Class, Method, Thread

# Larger lambdas are left to the JDK.
cdef enum:
    MAX_LAMBDA_PARAMETERS = 32
    MAX_LAMBDA_METHODS = 4
    MAX_LAMBDA_INTERFACES = 4

cdef struct Signature:
    const char* descriptor
    Class* result
    int count
    Class* parameters[MAX_LAMBDA_PARAMETERS]

cdef struct Lambda:
    Class* user
    const char* name  # of the interface's method
    Signature factory  # from what is captured to the interface
    Signature dynamic  # what the method is held to when it is called
    Signature methods[MAX_LAMBDA_METHODS]  # the method, then its bridges
    int method_count
    Class* interfaces[MAX_LAMBDA_INTERFACES]
    int interface_count
    bint is_serializable
    # The implementation, as its method handle has it.
    int kind
    int tag
    Class* referenced
    Method* implementation
    Signature handle  # the receiver is a parameter, and a constructor has a result

# The static method that takes what is captured and makes an instance. If nothing is captured it
# takes the one instance instead, and returns it. NULL where finish_class is.
cdef extern Method* define_lambda_class(Thread* thread, const Lambda* spec) noexcept nogil
