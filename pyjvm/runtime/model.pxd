"""The VM's central structs. Stubs and compiled methods read them too, through model.gen.h.

There is no global state: all hangs off a VM, reached through the current Thread. A `void*` here
is the private state of the part that it names. A raw Object* in metadata is kept alive through
runtime.classes.keep_alive; one in a C local is found by the scan of the native stack.
"""

from pyjvm.classfile.format cimport ClassFile, FieldInfo, MethodInfo
from pyjvm.heap.layout cimport ARRAY_DATA, Mutator, Object, Shape, Value, compress, mark_card
from pyjvm.system.containers cimport NameTable, Vector
from pyjvm.system.locks cimport Lock
from pyjvm.system.memory cimport Arena
from pyjvm.system.types cimport i32, i64, u8, u16, u32, u64

cdef extern from "model.gen.h" nogil:
    ctypedef struct Anchor
    ctypedef struct Class
    ctypedef struct Code
    ctypedef struct Instruction
    ctypedef struct Method
    ctypedef struct Thread
    ctypedef struct VM

    enum:
        DISPLAY_DEPTH = 8
        SECONDARY_SLOTS = 16
        SEVERAL_SECONDARIES = 1  # no class has this id
        # Class, ClassLoader, Module, MemberName and ResolvedMethodName have a word that Java
        # cannot see, for their Class*, Loader*, module, Method* or Field*. The first two also
        # have a reference, to all that their metadata keeps alive. The accessors of reflection
        # have both: see jdk.reflection.accessors.
        HIDDEN_WORD = 8
        HIDDEN_REFERENCE = 16

    ctypedef enum ClassState:
        CLASS_LOADED
        CLASS_LINKED
        CLASS_INITIALIZING
        CLASS_FAILED
        CLASS_INITIALIZED

    # ---- Classes: the half that belongs to one VM, in the arena of its loader

    # A hidden class that is not strongly tied to its loader has a Loader of its own, so that
    # it can be unloaded alone.
    ctypedef struct Loader:
        Object* object  # the java.lang.ClassLoader, or NULL for the boot loader
        Object* holder  # whose life this one's classes share; NULL if they are never unloaded
        Loader* names  # the Loader that resolves this one's names: itself, unless it is hidden
        Arena arena
        Lock lock
        NameTable classes  # those that it defined or initiated
        NameTable packages
        Vector defined  # every Class in the arena
        bint trusted  # the boot or the platform loader
        void* linking
        void* libraries

    ctypedef struct Field:
        Class* owner
        const FieldInfo* info
        const char* name
        const char* descriptor
        u32 key  # a hash of the name and the descriptor
        u32 offset  # in an instance or, if static, in static_base(field)
        u16 access
        u16 marks
        char type  # its type_code

    # A frame entry returns its first two arguments, so that stubs need not save them.
    ctypedef struct Resumed:
        Value* fp
        Thread* thread

    # Arguments are at fp[0], fp[1] and so on, one slot each; the result replaces fp[0].
    ctypedef Resumed (*FrameEntry)(Value* fp, Thread* thread, Method* method) noexcept nogil
    # A native method's body. It runs in the VM state, and returns the bits of a Value.
    ctypedef u64 (*NativeBody)(Thread* thread, Value* arguments, Method* method) noexcept nogil

    # Receiver class to selected method, by open addressing: method id << 32 | class id.
    ctypedef struct DispatchTable:
        u32 mask
        u32 count
        u64 entries[1]

    ctypedef struct Method:
        FrameEntry frame_entry  # for calls from the loop, the stubs and the runtime
        void* compiled_entry  # for calls from C: u64 (Thread*, u64...), with thread.callee set
        Instruction* loop_entry  # where the loop may start it without a native call, or NULL
        DispatchTable* dispatch  # for virtual and interface calls that resolve to this method
        Code* code  # NULL until its first call
        Class* owner
        const MethodInfo* info
        const char* name
        const char* descriptor
        NativeBody native_body  # NULL until it is bound
        void* native_function  # what JNI calls
        void* tiering
        u32 key  # a hash of the name and the descriptor
        u32 getter_offset  # if calls are linked as getters: of the field that it returns
        u16 access
        u16 marks
        u16 argument_count  # with the receiver; a long or a double counts once
        char result  # its type_code
        u8 overridden  # set before a class that overrides it can have instances

    ctypedef struct Class:
        Shape shape
        u32 id  # compress(this), as in object headers
        # Subtype tests. A class's ancestors at each depth are in `display`; interfaces, deeper
        # ancestors and other array types are in `secondaries`. Each class is among its own.
        u32 depth  # its place in displays, or DISPLAY_DEPTH if it is a secondary
        u32 display[DISPLAY_DEPTH + 1]  # the last stays 0
        u32* secondaries  # ends with 0, and follows a hash table of them: see secondary_slot
        Class* component  # of an array class
        Thread* initializer  # while the state is CLASS_INITIALIZING
        u8 state
        char primitive  # the type_code of a primitive type or void, else 0
        u8 is_hidden
        u8 has_finalizer
        u8 needs_verification
        u16 access
        u16 interface_count
        u16 field_count
        u16 method_count
        u32 instance_end  # where a subclass's fields may start
        const char* name  # "java/lang/String", "[I" or "int"; a hidden one ends "+0x..."
        const ClassFile* file  # NULL for arrays and primitives
        Loader* loader
        Class* superclass
        Class** interfaces  # the direct ones
        Class* array_class
        Class* nest_host  # NULL until it is asked for
        Field* fields  # in the class file's order, as are the methods
        Method* methods
        void** resolved  # for each constant, what it resolved to, or NULL
        Object* static_references  # an Object[]
        Object* static_primitives  # a long[]
        void* package
        void* linking
        void* tiering

    # ---- Code and frames: see docs/architecture.md

    # An operation of interpreter.register_code, made ready to run in one VM.
    ctypedef struct Instruction:
        void* handler  # its case in the dispatch loop
        i32 a
        i32 b
        i32 c
        u16 op
        u8 mode
        u8 state  # an InstructionState
        i64 k

    ctypedef enum InstructionState:
        UNLINKED  # never reached: its first run goes through the slow path
        LINKED
        BARRIER  # linked, but the class with the id `b` was still being initialised

    # The first receivers of a virtual or interface call. Entries are set once, the target first.
    ctypedef struct CallProfile:
        u32 classes[2]
        Method* targets[2]

    # An invokedynamic or a signature-polymorphic call: `appendix` is one more argument.
    ctypedef struct LinkedCall:
        Method* target
        Object* appendix

    ctypedef struct Code:
        Method* method
        const void* source  # its RegisterCode
        u64 invocations
        u64 back_edges
        u64 next_review  # the policy is asked once the sum of those two reaches this
        u32 links  # how many of its instructions have been linked since it was made
        void* liveness
        void* stitched
        Instruction instructions[1]

    # What lies just below a frame's first slot.
    ctypedef struct FrameHeader:
        Code* code  # set by the callee
        Instruction* caller  # the call, set by the caller; NULL if that is C code

    # Marks where Java code called C, so that the stack can be walked from there.
    ctypedef struct Anchor:
        Anchor* previous
        Value* free  # the first slot that no frame uses
        Value* fp  # the newest frame, or NULL if the caller is a compiled method
        Instruction* pc  # where that frame is; NULL if it holds only arguments, or is replaced
        Method* native  # the native method that those arguments are for, or NULL
        void** native_frame  # without `fp`: the C frame of what the compiled method called

    # ---- Threads and the VM

    ctypedef struct Thread:
        Mutator mutator
        Object* pending  # the exception being thrown; test it after all that can throw
        i32 budget  # calls and back edges left before the loop or the stubs take a tick
        u32 thin_lock  # the Object.word of what this thread has locked once
        char* frame_limit  # no frame may reach past this
        char* stack_limit  # the lowest native stack address; the highest of all to ask for a poll
        u32 poll  # non-zero asks for a call of threads.poll_slow
        u32 state  # see runtime.threads
        Anchor* anchor  # never NULL: the oldest one has neither `fp` nor `native_frame`
        Method* callee  # tells the adapter behind a compiled_entry whom it serves
        Object* object  # what Thread.currentThread() returns
        Object* carrier  # the java.lang.Thread of the platform thread
        Object* scoped_value_cache
        VM* vm
        char* real_stack_limit  # what stack_limit is when no poll is asked for
        i32 budget_granted  # what `budget` was last set to
        u32 random  # state for identity hashes and budgets; never 0
        bint unwinding  # `pending` must reach the host: no handler may catch it
        Vector local_references  # JNI's; roots
        const void* jni_functions  # a JNIEnv* is the address of this field
        void* threads
        void* jni
        void* linking
        void* tiering

    # What a collection offers to those who hold references outside the heap.
    ctypedef struct Tracer:
        # Keeps the object, if any, that the word points at or into.
        void (*visit)(Tracer* tracer, const void* word) noexcept nogil
        # Valid once marking is over.
        bint (*is_alive)(Tracer* tracer, const Object* obj) noexcept nogil
        bint is_full  # false in a collection of the young objects alone
        VM* vm

    # What earlier parts need from later ones. Each part fills in its own at start-up.
    ctypedef struct Hooks:
        # interpreter: the entries that each new Method starts with
        FrameEntry first_call
        void* call_from_compiled
        void (*trace_frame)(
            Tracer* tracer, Value* fp, Instruction* pc, bint with_outgoing) noexcept nogil
        int (*bci_of)(Code* code, Instruction* pc) noexcept nogil
        # template: runs a loop frame to its end on the stubs, unless it cannot
        bint (*resume_on_stubs)(Thread* thread, Value* fp, Instruction* pc) noexcept nogil
        # tiering: a method has its Code and is about to run for the first time
        void (*method_prepared)(Thread* thread, Method* method) noexcept nogil
        # tiering: Code.next_review was reached at `pc`, the start of the method or of a loop.
        # Returns where the frame goes on, or NULL if it has finished or thrown.
        Instruction* (*review)(Thread* thread, Value* fp, Instruction* pc) noexcept nogil
        # tiering: the Java frame, `depth` from the innermost, at a return address. Gives 1,
        # or 0 past the outermost, or -1 if the address is not in a compiled method.
        int (*compiled_frame)(
            VM* vm, void* address, int depth, Method** method, int* bci) noexcept nogil
        # jdk: sets method.native_body, or throws
        void (*bind_native)(Thread* thread, Method* method) noexcept nogil
        # jdk: what a boot class's call is linked to: the callee, or a static method in its place
        Method* (*detour)(Thread* thread, Class* user, Method* callee) noexcept nogil
        # jdk: verifies a class by type inference, or throws
        bint (*verify_old_class)(Thread* thread, Class* cls) noexcept nogil
        # jdk: a malloc'ed class file from the boot class path, or NULL
        u8* (*read_boot_class)(Thread* thread, const char* name, size_t* size) noexcept nogil

    # Classes and field offsets that are needed often. The rest are looked up by name.
    ctypedef struct Known:
        Class* object_class
        Class* class_class
        Class* string_class
        Class* throwable_class
        Class* cloneable_class
        Class* object_array
        Class* primitive_arrays[12]  # by the operand of newarray, 4 to 11
        u32 string_value
        u32 string_coder
        u32 referent
        u32 handle_form  # MethodHandle.form; this and the next are set when their class loads
        u32 form_entry  # LambdaForm.vmentry
        u32 native_entry  # NativeEntryPoint.downcallStubAddress; set when linkToNative is linked

    # The C library, for generated code, which links against nothing.
    ctypedef double (*MathFunction)(double a) noexcept nogil
    ctypedef struct Library:
        void* (*memmove)(void* target, const void* source, size_t size) noexcept nogil
        double (*fmod)(double a, double b) noexcept nogil
        double (*pow)(double a, double b) noexcept nogil
        double (*fma)(double a, double b, double c) noexcept nogil
        float (*fmaf)(float a, float b, float c) noexcept nogil
        MathFunction floor, ceil, rint, sin, cos, tan, exp, log
        const void* routines  # those that suit the processor: see include/routines.h
        u32 field_offsets[16]  # see routines/fields.pxd

    ctypedef struct VM:
        Hooks hooks
        Library library
        Known known
        Loader* boot_loader
        DispatchTable no_dispatch  # empty: what each Method starts with
        NameTable flags  # see runtime.flags
        Lock code_lock  # taken, briefly, to change an Instruction, a profile or a Method's entries
        i32 tick_period  # the mean budget; 1 makes counters exact
        const void* compiled_helpers  # what compiled methods call
        void* heap
        void* collection
        void* threads
        void* monitors
        void* classes
        void* modules
        void* strings
        void* exceptions
        void* handles
        void* interpreter
        void* stubs
        void* tiering
        void* jni
        void* libraries
        void* jdk
        void* reflection
        void* management
        void* foreign

cdef extern from "runtime.h" nogil:
    Class* class_of(const Object* obj)
    bint is_subtype(const Class* sub, const Class* sup)
    void* hidden_word(const Object* obj)
    Method* dispatch_lookup(const Method* resolved, u32 class_id)
    u32* secondary_slot(const Class* sub, u32 id)
    u32 dispatch_hash(u32 class_id)
    bint try_lock(Thread* thread, Object* obj)
    bint try_unlock(Thread* thread, Object* obj)
    FrameHeader* header_of(Value* fp)
    char* stack_pointer()


cdef inline bint is_instance(const Object* obj, const Class* cls) noexcept nogil:
    return obj != NULL and is_subtype(class_of(obj), cls)


cdef inline Class* mirrored_class(const Object* mirror) noexcept nogil:
    return <Class*>hidden_word(mirror)


cdef inline void set_hidden_word(Object* obj, const void* word) noexcept nogil:
    (<const void**>(<char*>obj + <size_t>HIDDEN_WORD))[0] = word


cdef inline Object* static_base(const Field* field) noexcept nogil:
    return field.owner.static_references if field.type == c'L' else field.owner.static_primitives


cdef inline void store_reference(
    Thread* thread, Object* obj, size_t offset, const Object* value
) noexcept nogil:
    cdef u32* place = <u32*>(<char*>obj + offset)
    place[0] = compress(value)
    mark_card(&thread.mutator, place)


cdef inline void store_element(
    Thread* thread, Object* array, size_t index, const Object* value
) noexcept nogil:
    """Checks neither the index nor the type."""
    store_reference(thread, array, <size_t>ARRAY_DATA + 4 * index, value)


cdef inline u32 next_random(Thread* thread) noexcept nogil:
    thread.random ^= thread.random << 13
    thread.random ^= thread.random >> 17
    thread.random ^= thread.random << 5
    return thread.random
