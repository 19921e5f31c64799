/* Uses every function of JNI. What it observes goes to JniFunctions.note. */
#include <jni.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_JniFunctions_##name(JNIEnv *env, jclass self, ##__VA_ARGS__)
#define JNI(function, ...) (*env)->function(env __VA_OPT__(,) __VA_ARGS__)
#define EACH_PRIMITIVE(DO)                                                              \
    DO(Boolean, jboolean, z, "Z", 1) DO(Byte, jbyte, b, "B", -7) DO(Char, jchar, c, "C", 65000) \
    DO(Short, jshort, s, "S", -300) DO(Int, jint, i, "I", -70000)                       \
    DO(Long, jlong, j, "J", -5000000000) DO(Float, jfloat, f, "F", 1.5f) DO(Double, jdouble, d, "D", -2.25)

static JavaVM *vm;
static jclass program;
static jmethodID note_method;

/* Prints a line, with the pending exception if there is one, which it clears. */
static void note(JNIEnv *env, const char *format, ...) {
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    jthrowable pending = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    JNI(CallStaticVoidMethod, program, note_method, JNI(NewStringUTF, text), pending);
}

static void note_object(JNIEnv *env, const char *label, jobject object) {
    if (JNI(ExceptionCheck)) return note(env, "%s", label);
    JNI(CallStaticVoidMethod, program, note_method, JNI(NewStringUTF, label), object);
}

static void collect(JNIEnv *env) {
    JNI(CallStaticVoidMethod, program, JNI(GetStaticMethodID, program, "collect", "()V"));
}

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *loading, void *reserved) {
    JNIEnv *env;
    vm = loading;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    program = JNI(NewGlobalRef, JNI(FindClass, "JniFunctions"));
    note_method = JNI(GetStaticMethodID, program, "note", "(Ljava/lang/String;Ljava/lang/Object;)V");
    return JNI_VERSION_24;
}

NATIVE(void, classes, jbyteArray file, jobject loader) {
    jclass string = JNI(FindClass, "java/lang/String"), list = JNI(FindClass, "java/util/List");
    jclass object = JNI(GetSuperclass, string);
    note(env, "version %x", JNI(GetVersion));
    note_object(env, "array class", JNI(FindClass, "[[Ljava/lang/String;"));
    note_object(env, "missing", JNI(FindClass, "no/Such"));
    note_object(env, "dotted", JNI(FindClass, "java.lang.String"));
    note_object(env, "initialised", JNI(FindClass, "JniFunctions$Lazy"));
    note_object(env, "superclass", object);
    note_object(env, "of interface", JNI(GetSuperclass, list));
    note_object(env, "of Object", JNI(GetSuperclass, object));
    note_object(env, "of array", JNI(GetSuperclass, JNI(GetObjectClass, file)));
    note(env, "assignable %d %d %d", JNI(IsAssignableFrom, string, object),
         JNI(IsAssignableFrom, object, string), JNI(IsAssignableFrom, list, object));
    note(env, "instance %d %d %d", JNI(IsInstanceOf, file, object), JNI(IsInstanceOf, file, list),
         JNI(IsInstanceOf, NULL, list));
    note_object(env, "module", JNI(GetModule, string));
    note_object(env, "module of null", JNI(GetModule, NULL));
    note_object(env, "module of no class", JNI(GetModule, file));
    note_object(env, "allocate interface", JNI(AllocObject, list));
    jbyte *bytes = JNI(GetByteArrayElements, file, NULL);
    jsize size = JNI(GetArrayLength, file);
    note_object(env, "truncated", JNI(DefineClass, "JniFunctions$Lazy", loader, bytes, 20));
    note_object(env, "wrong name", JNI(DefineClass, "Other", loader, bytes, size));
    note_object(env, "defined", JNI(DefineClass, NULL, loader, bytes, size));
    JNI(ReleaseByteArrayElements, file, bytes, JNI_ABORT);
}

NATIVE(void, members, jclass sub) {
    JNI(GetMethodID, sub, "absent", "()V"), note(env, "absent method");
    JNI(GetMethodID, sub, "staticInt", "(I)I"), note(env, "static as instance");
    JNI(GetStaticMethodID, sub, "echoInt", "(I)I"), note(env, "instance as static");
    JNI(GetMethodID, sub, "<init>", "(J)V"), note(env, "inherited constructor");
    JNI(GetFieldID, sub, "absent", "I"), note(env, "absent field");
    JNI(GetFieldID, sub, "sharedI", "I"), note(env, "static field as instance");
    JNI(GetStaticFieldID, sub, "I", "I"), note(env, "instance field as static");
    note(env, "behind a static %d", JNI(GetFieldID, sub, "hidden", "I") != NULL);
    note(env, "of interface %d", JNI(GetStaticFieldID, sub, "CONSTANT", "I") != NULL);
    jmethodID method = JNI(GetMethodID, sub, "name", "()Ljava/lang/String;");
    jobject reflected = JNI(ToReflectedMethod, sub, method, JNI_FALSE);
    note_object(env, "method", reflected);
    note(env, "same method %d", JNI(FromReflectedMethod, reflected) == method);
    note_object(env, "constructor", JNI(ToReflectedMethod, sub, JNI(GetMethodID, sub, "<init>", "()V"), 0));
    jfieldID field = JNI(GetFieldID, sub, "J", "J");
    reflected = JNI(ToReflectedField, sub, field, JNI_FALSE);
    note_object(env, "field", reflected);
    note(env, "same field %d", JNI(FromReflectedField, reflected) == field);
}

#define LISTED(Type, type)                                                                    \
    static type listed##Type(JNIEnv *env, char kind, jobject o, jclass c, jmethodID m, ...) { \
        va_list list;                                                                         \
        va_start(list, m);                                                                    \
        type result = kind == 'v'   ? JNI(Call##Type##MethodV, o, m, list)                    \
                      : kind == 'n' ? JNI(CallNonvirtual##Type##MethodV, o, c, m, list)       \
                                    : JNI(CallStatic##Type##MethodV, c, m, list);             \
        va_end(list);                                                                         \
        return result;                                                                        \
    }
#define DEFINE_LISTED(Type, type, member, code, value) LISTED(Type, type)
EACH_PRIMITIVE(DEFINE_LISTED)
LISTED(Object, jobject)

static jobject listed_others(JNIEnv *env, char kind, jobject o, jclass c, jmethodID m, ...) {
    va_list list;
    jobject made = NULL;
    va_start(list, m);
    if (kind == 'v') JNI(CallVoidMethodV, o, m, list);
    if (kind == 'n') JNI(CallNonvirtualVoidMethodV, o, c, m, list);
    if (kind == 's') JNI(CallStaticVoidMethodV, c, m, list);
    if (kind == 'c') made = JNI(NewObjectV, c, m, list);
    va_end(list);
    return made;
}

#define CALLS(Type, member, code, value, SHOW)                                      \
    method = JNI(GetMethodID, base, "echo" #Type, "(" code ")" code);               \
    shared = JNI(GetStaticMethodID, base, "static" #Type, "(" code ")" code);       \
    memset(&argument, 0xAA, sizeof argument);                                       \
    argument.member = value;                                                        \
    SHOW(JNI(Call##Type##Method, sub, method, argument.member));                    \
    SHOW(JNI(Call##Type##MethodA, sub, method, &argument));                         \
    SHOW(listed##Type(env, 'v', sub, base, method, argument.member));               \
    SHOW(JNI(CallNonvirtual##Type##Method, sub, base, method, argument.member));    \
    SHOW(JNI(CallNonvirtual##Type##MethodA, sub, base, method, &argument));         \
    SHOW(listed##Type(env, 'n', sub, base, method, argument.member));               \
    SHOW(JNI(CallStatic##Type##Method, base, shared, argument.member));             \
    SHOW(JNI(CallStatic##Type##MethodA, base, shared, &argument));                  \
    SHOW(listed##Type(env, 's', sub, base, shared, argument.member));
#define SHOW_NUMBER(call) note(env, "%.24s %f", #call, (double)call)
#define SHOW_OBJECT(call) note_object(env, "object", call)
#define PRIMITIVE_CALLS(Type, type, member, code, value) CALLS(Type, member, code, value, SHOW_NUMBER)

NATIVE(void, calls, jclass base, jobject sub) {
    jmethodID method, shared;
    jvalue argument;
    EACH_PRIMITIVE(PRIMITIVE_CALLS)
    CALLS(Object, l, "Ljava/lang/Object;", program, SHOW_OBJECT)
    method = JNI(GetMethodID, base, "print", "(I)V");
    shared = JNI(GetStaticMethodID, base, "printStatic", "(I)V");
    argument.i = 2;
    JNI(CallVoidMethod, sub, method, 1);
    JNI(CallVoidMethodA, sub, method, &argument);
    JNI(CallNonvirtualVoidMethod, sub, base, method, 3);
    JNI(CallNonvirtualVoidMethodA, sub, base, method, &argument);
    JNI(CallStaticVoidMethod, base, shared, 4);
    JNI(CallStaticVoidMethodA, base, shared, &argument);
    for (const char *kind = "vns"; *kind; kind++)
        listed_others(env, *kind, sub, base, *kind == 's' ? shared : method, 5);
    JNI(CallVoidMethod, NULL, method, 6), note(env, "null receiver");
    jclass named = JNI(FindClass, "JniFunctions$Named");
    SHOW_OBJECT(JNI(CallObjectMethod, sub, JNI(GetMethodID, named, "name", "()Ljava/lang/String;")));
    SHOW_OBJECT(JNI(CallObjectMethod, sub, JNI(GetMethodID, base, "secret", "()Ljava/lang/String;")));
    method = JNI(GetMethodID, base, "<init>", "(J)V");
    argument.j = 8;
    SHOW_OBJECT(JNI(NewObject, base, method, (jlong)7));
    SHOW_OBJECT(JNI(NewObjectA, base, method, &argument));
    SHOW_OBJECT(listed_others(env, 'c', NULL, base, method, (jlong)9));
    SHOW_OBJECT(JNI(NewObject, base, method, (jlong)-1));
    jobject blank = JNI(AllocObject, base);
    SHOW_OBJECT(blank);
    JNI(CallVoidMethod, blank, method, (jlong)10);
    SHOW_OBJECT(blank);
    method = JNI(GetStaticMethodID, program, "many", "(BFJDZFCDSFIDLjava/lang/String;FDFD[I)Ljava/lang/String;");
    SHOW_OBJECT(JNI(CallStaticObjectMethod, program, method, -1, 2.5f, (jlong)3, 4.5, 1, 5.5f, 'c', 6.5,
                    -7, 8.5f, 9, 10.5, JNI(NewStringUTF, "s"), 11.5f, 12.5, 13.5f, 14.5, NULL));
}

#define FIELDS(Type, name, code, value, SHOW)                           \
    field = JNI(GetFieldID, base, name, code);                          \
    JNI(Set##Type##Field, sub, field, value);                           \
    SHOW(JNI(Get##Type##Field, sub, field));                            \
    field = JNI(GetStaticFieldID, base, "shared" name, code);           \
    JNI(SetStatic##Type##Field, base, field, value);                    \
    SHOW(JNI(GetStatic##Type##Field, base, field));
#define PRIMITIVE_FIELDS(Type, type, member, code, value) FIELDS(Type, code, code, value, SHOW_NUMBER)

NATIVE(void, fields, jclass base, jobject sub) {
    jfieldID field;
    EACH_PRIMITIVE(PRIMITIVE_FIELDS)
    FIELDS(Object, "L", "Ljava/lang/Object;", JNI(NewStringUTF, "stored"), SHOW_OBJECT)
}

NATIVE(void, strings, jstring text) {
    char bytes[64];
    jchar units[32];
    jsize length = JNI(GetStringLength, text);
    note(env, "lengths %d %d %ld", length, JNI(GetStringUTFLength, text), JNI(GetStringUTFLengthAsLong, text));
    const jchar *chars = JNI(GetStringChars, text, NULL);
    note_object(env, "from units", JNI(NewString, chars, length));
    JNI(ReleaseStringChars, text, chars);
    chars = JNI(GetStringCritical, text, NULL);
    jchar last = chars[length - 1];
    JNI(ReleaseStringCritical, text, chars);
    const char *utf = JNI(GetStringUTFChars, text, NULL);
    note(env, "last %x, bytes %zu, text %s", last, strlen(utf), utf);
    JNI(ReleaseStringUTFChars, text, utf);
    JNI(GetStringRegion, text, 1, 2, units), note(env, "region %x %x", units[0], units[1]);
    memset(bytes, 'x', sizeof bytes);
    JNI(GetStringUTFRegion, text, 1, 2, bytes), note(env, "text region %s", bytes);
    JNI(GetStringRegion, text, 1, length, units), note(env, "past the end");
    JNI(GetStringUTFRegion, text, -1, 1, bytes), note(env, "before the start");
    note_object(env, "from null", JNI(NewStringUTF, NULL));
}

#define ARRAYS(Type, type, member, code, value)                         \
    {                                                                   \
        type region[3] = {value, value, 0};                             \
        type##Array array = JNI(New##Type##Array, 5);                   \
        JNI(Set##Type##ArrayRegion, array, 1, 2, region);               \
        type *elements = JNI(Get##Type##ArrayElements, array, NULL);    \
        elements[4] = elements[1];                                      \
        JNI(Release##Type##ArrayElements, array, elements, JNI_COMMIT); \
        elements[1] = 0;                                                \
        JNI(Release##Type##ArrayElements, array, elements, 0);          \
        JNI(Get##Type##ArrayRegion, array, 2, 3, region);               \
        note(env, #type " %f %f", (double)region[1], (double)region[2]); \
        note_object(env, #type, array);                                 \
    }

NATIVE(void, arrays) {
    EACH_PRIMITIVE(ARRAYS)
    jint buffer[4];
    jintArray ints = JNI(NewIntArray, 3);
    jint *elements = JNI(GetPrimitiveArrayCritical, ints, NULL);
    elements[2] = 42;
    JNI(ReleasePrimitiveArrayCritical, ints, elements, 0);
    note_object(env, "critical", ints);
    JNI(GetIntArrayRegion, ints, 3, 0, buffer), note(env, "empty at the end");
    JNI(GetIntArrayRegion, ints, 2, 2, buffer), note(env, "past the end");
    JNI(SetIntArrayRegion, ints, -1, 1, buffer), note(env, "before the start");
    JNI(SetIntArrayRegion, ints, 0, -1, buffer), note(env, "negative length");
    JNI(GetIntArrayRegion, ints, 2, 0x7FFFFFFF, buffer), note(env, "overflow");
    note_object(env, "negative size", JNI(NewByteArray, -1));
    jobjectArray rows = JNI(NewObjectArray, 2, JNI(GetObjectClass, ints), ints);
    JNI(SetObjectArrayElement, rows, 0, NULL);
    note_object(env, "rows", rows);
    note_object(env, "element", JNI(GetObjectArrayElement, rows, 1));
    note_object(env, "bad index", JNI(GetObjectArrayElement, rows, 2));
    JNI(SetObjectArrayElement, rows, -1, ints), note(env, "bad store index");
    JNI(SetObjectArrayElement, rows, 1, self), note(env, "bad row");
    JNI(SetObjectArrayElement, JNI(NewObjectArray, 1, program, NULL), 0, ints), note(env, "bad element");
}

NATIVE(void, buffers, jobject heap, jobject direct) {
    static char memory[16] = "direct";
    jobject buffer = JNI(NewDirectByteBuffer, memory, sizeof memory);
    note_object(env, "buffer", buffer);
    note(env, "own %d %ld", JNI(GetDirectBufferAddress, buffer) == memory, JNI(GetDirectBufferCapacity, buffer));
    note(env, "heap %p %ld", JNI(GetDirectBufferAddress, heap), JNI(GetDirectBufferCapacity, heap));
    note(env, "ints %d %ld", *(jint *)JNI(GetDirectBufferAddress, direct), JNI(GetDirectBufferCapacity, direct));
    note_object(env, "too large", JNI(NewDirectByteBuffer, memory, 1L << 40));
}

static jobject global;
static jweak weak, weak_kept, weak_in_frame;

/* A call of its own, since what is left on the C stack may keep an object alive. */
NATIVE(void, checkWeak) {
    note(env, "cleared %d %d", JNI(IsSameObject, weak, NULL), JNI(NewLocalRef, weak) == NULL);
    note(env, "frame gone %d", JNI(IsSameObject, weak_in_frame, NULL));
    note(env, "weak of global %d", JNI(IsSameObject, weak_kept, NULL));
    JNI(DeleteGlobalRef, global);
    global = NULL;
}

NATIVE(void, references) {
    jobject local = JNI(NewStringUTF, "local"), kept = JNI(NewStringUTF, "global");
    global = JNI(NewGlobalRef, kept);
    weak = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "weak"));
    weak_kept = JNI(NewWeakGlobalRef, global);
    JNI(DeleteWeakGlobalRef, JNI(NewWeakGlobalRef, local));
    note(env, "kinds %d %d %d %d", JNI(GetObjectRefType, local), JNI(GetObjectRefType, global),
         JNI(GetObjectRefType, weak), JNI(GetObjectRefType, NULL));
    note(env, "same %d %d", JNI(IsSameObject, kept, weak_kept), JNI(IsSameObject, kept, weak));
    jobject second = JNI(NewLocalRef, local);
    JNI(DeleteLocalRef, local), JNI(DeleteLocalRef, kept);
    collect(env);
    note_object(env, "second local", second), note_object(env, "global", global);
    note(env, "capacity %d %d", JNI(EnsureLocalCapacity, 100), JNI(EnsureLocalCapacity, -1));
    note(env, "bad frame %d", JNI(PushLocalFrame, -1));
    JNI(PushLocalFrame, 4), JNI(PushLocalFrame, 4);
    weak_in_frame = JNI(NewWeakGlobalRef, JNI(NewStringUTF, "in a frame"));
    jobject result = JNI(PopLocalFrame, JNI(PopLocalFrame, JNI(NewStringUTF, "out of two frames")));
    collect(env);
    note_object(env, "result", result);
    for (int i = 0; i < 300; i++) JNI(DeleteLocalRef, JNI(NewByteArray, 1 << 20));
    note(env, "more than the heap holds");
}

NATIVE(void, exceptions, jthrowable given) {
    jclass state = JNI(FindClass, "java/lang/IllegalStateException");
    note(env, "clear %d", JNI(ExceptionCheck));
    note(env, "throw %d", JNI(Throw, given));
    note(env, "no message %d", JNI(ThrowNew, state, NULL));
    note(env, "no constructor %d", JNI(ThrowNew, JNI(FindClass, "java/util/EmptyStackException"), "x"));
    JNI(Throw, given), JNI(ExceptionDescribe), note(env, "described");
    JNI(ThrowNew, state, "first");
    JNI(DeleteLocalRef, JNI(NewLocalRef, given)), JNI(PushLocalFrame, 1), JNI(PopLocalFrame, NULL);
    note(env, "still pending %d", JNI(ExceptionCheck));
    JNI(ThrowNew, state, "to the caller");
}

NATIVE(void, monitors, jobject lock) {
    jclass thread = JNI(FindClass, "java/lang/Thread");
    jmethodID holds = JNI(GetStaticMethodID, thread, "holdsLock", "(Ljava/lang/Object;)Z");
    note(env, "enter %d", JNI(MonitorEnter, lock));
    note(env, "held %d, class %d", JNI(CallStaticBooleanMethod, thread, holds, lock),
         JNI(CallStaticBooleanMethod, thread, holds, self));
    note(env, "exit %d", JNI(MonitorExit, lock));
    note(env, "again %d", JNI(MonitorExit, lock));
    note(env, "null %d", JNI(MonitorEnter, NULL));
}

NATIVE(jboolean, isVirtual, jobject thread) { return JNI(IsVirtualThread, thread); }

static void *attached(void *name) {
    JNIEnv *env, *again;
    JavaVMAttachArgs arguments = {JNI_VERSION_1_8, name, NULL};
    jint before = (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
    if (name) (*vm)->AttachCurrentThread(vm, (void **)&env, &arguments);
    else (*vm)->AttachCurrentThreadAsDaemon(vm, (void **)&env, NULL);
    (*vm)->AttachCurrentThread(vm, (void **)&again, NULL);
    note(env, "attached %d %d", before, env == again);
    jobject local = JNI(NewStringUTF, "kept while attached");
    collect(env);
    note_object(env, "local", local);
    note_object(env, "system loader", JNI(FindClass, "JniFunctions$Named"));
    JNI(CallStaticVoidMethod, program, JNI(GetStaticMethodID, program, "onAttachedThread", "()V"));
    JNI(MonitorEnter, program);
    (*vm)->DetachCurrentThread(vm);
    return (void *)(long)(*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_1_8);
}

NATIVE(void, invocation) {
    JavaVM *own, *created;
    jsize count;
    void *result;
    pthread_t thread;
    JNI(GetJavaVM, &own);
    JNI_GetCreatedJavaVMs(&created, 1, &count);
    note(env, "VMs %d %d %d", own == vm, created == vm, count);
    note(env, "bad version %d", (*vm)->GetEnv(vm, &result, 0x70000));
    note(env, "detach with frames %d", (*vm)->DetachCurrentThread(vm));
    for (int i = 0; i < 2; i++) {
        pthread_create(&thread, NULL, attached, i ? NULL : "from C");
        pthread_join(thread, &result);
        note(env, "detached %ld", (long)result);
    }
}
