/* The passage between the VM and native code, for Cython and for the generated glue alike.
 *
 * Objects never move, so a local reference is the object's address, which is also listed in
 * Thread.local_references to keep it alive. A global or weak reference is the tagged address of
 * a cell. */
#pragma once
#include "runtime.h"

enum { HANDLE_WEAK = 1, HANDLE_GLOBAL = 2, HANDLE_TAGS = 3 };

typedef struct {
    const char *name;
    void *function;  /* for native code to call */
    NativeBody body; /* for Java to call */
} Binding;

typedef struct {
    const Binding *rows; /* sorted by name */
    u64 count;
} BindingTable;

/* What Thread.jni points to, once the thread has had a JNIEnv*. */
typedef struct {
    u32 frame;       /* the index at which the current frame of local references starts */
    Vector monitors; /* a global reference for each MonitorEnter that is not yet undone */
} NativeState;

typedef struct {
    Thread *caller;
    u32 frame;
} NativeScope;

extern const BindingTable supplied_natives, library_exports;
extern const void *const jni_table[];
extern __thread Thread *native_caller;

void *allocate(__SIZE_TYPE__ size);
void enter_native(Thread *thread);
void enter_vm(Thread *thread);
void vector_append(Vector *vector, const void *item);
Thread *calling_thread(void);
Object *enter_from_native(Thread *thread);
void return_to_native(Thread *thread, Object *earlier);
u64 refuse_export(const char *name);

INLINE NativeState *native_state(Thread *thread) { return thread->jni; }

INLINE void *jni_environment(Thread *thread) {
    if (UNLIKELY(!thread->jni)) {
        thread->jni = allocate(sizeof(NativeState));
        thread->jni_functions = jni_table;
    }
    return &thread->jni_functions;
}

INLINE Thread *thread_of_environment(void *env) {
    return (Thread *)((char *)env - __builtin_offsetof(Thread, jni_functions));
}

INLINE Object *resolve_handle(const void *handle) {
    return (u64)handle & HANDLE_TAGS ? *(Object **)((u64)handle & ~(u64)HANDLE_TAGS)
                                     : (Object *)handle;
}

INLINE void *new_local(Thread *thread, Object *object) {
    if (object) vector_append(&thread->local_references, object);
    return object;
}

INLINE void *begin_native(Thread *thread, NativeScope *scope) {
    /* Our callers' registers go on the stack, where the collector finds them whatever the
     * native code does between its calls of the VM. */
    __builtin_unwind_init();
    void *env = jni_environment(thread);
    scope->caller = native_caller;
    scope->frame = native_state(thread)->frame;
    native_caller = thread;
    native_state(thread)->frame = thread->local_references.count;
    enter_native(thread);
    return env;
}

/* Out of line, so that the variable's address is found anew: after a fork, another OS thread may
 * finish the call. */
static __attribute__((noinline, unused)) void set_native_caller(Thread *thread) {
    native_caller = thread;
}

INLINE void end_native(Thread *thread, NativeScope *scope) {
    enter_vm(thread);
    thread->local_references.count = native_state(thread)->frame;
    native_state(thread)->frame = scope->frame;
    set_native_caller(scope->caller);
}

/* What JNI passes after the JNIEnv*: the class, or the receiver, which leaves the arguments. */
INLINE Object *take_subject(Method *method, Value **arguments) {
    return method->access & ACC_STATIC ? method->owner->shape.mirror : (*arguments)++->p;
}
