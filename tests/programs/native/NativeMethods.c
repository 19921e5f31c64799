/* The native methods of NativeMethods.java. */
#include <jni.h>
#include <stdio.h>
#include <string.h>

JNIEXPORT jstring JNICALL Java_NativeMethods_many(
    JNIEnv *env, jobject self, jbyte a, jfloat b, jlong c, jdouble d, jboolean e, jfloat f, jchar g,
    jdouble h, jshort i, jfloat j, jint k, jdouble l, jintArray m, jfloat n, jdouble o, jfloat p,
    jdouble q, jbyte r, jfloat s) {
    char text[256];
    snprintf(text, sizeof text, "%d %g %ld %g %d %g %d %g %d %g %d %g %d %g %g %g %g %d %g", a, b, c,
             d, e, f, g, h, i, j, k, l, (*env)->GetArrayLength(env, m), n, o, p, q, r, s);
    return (*env)->NewStringUTF(env, text);
}

/* Each is declared narrower in Java, so the bits above the result are rubbish. */
#define WIDE(name) JNIEXPORT jlong JNICALL Java_NativeMethods_##name(JNIEnv *env, jclass self, jlong bits) { return bits; }
WIDE(asBoolean) WIDE(asByte) WIDE(asChar) WIDE(asShort) WIDE(asInt)

JNIEXPORT jfloat JNICALL Java_NativeMethods_half__F(JNIEnv *env, jclass self, jfloat x) { return x / 2; }
JNIEXPORT jdouble JNICALL Java_NativeMethods_half__D(JNIEnv *env, jclass self, jdouble x) { return x / 2; }
JNIEXPORT jint JNICALL Java_NativeMethods_half___3Ljava_lang_String_2(JNIEnv *env, jclass self, jarray x) {
    return (*env)->GetArrayLength(env, x) / 2;
}

JNIEXPORT jobject JNICALL Java_NativeMethods_00024Inner_under_1score_000e9(JNIEnv *env, jclass self) {
    return (*env)->NewWeakGlobalRef(env, self);
}

static jint registered(JNIEnv *env, jclass self) { return 2; }
JNIEXPORT jint JNICALL Java_NativeMethods_replaced(JNIEnv *env, jclass self) { return 1; }

JNIEXPORT jint JNICALL Java_NativeMethods_register(JNIEnv *env, jclass self, jstring name, jstring descriptor) {
    JNINativeMethod method = {(char *)(*env)->GetStringUTFChars(env, name, NULL),
                              (char *)(*env)->GetStringUTFChars(env, descriptor, NULL), registered};
    return (*env)->RegisterNatives(env, self, &method, 1);
}

JNIEXPORT jint JNICALL Java_NativeMethods_unregister(JNIEnv *env, jclass self) {
    return (*env)->UnregisterNatives(env, self);
}

JNIEXPORT void JNICALL Java_NativeMethods_recurse(JNIEnv *env, jclass self) {
    (*env)->CallStaticVoidMethod(env, self, (*env)->GetStaticMethodID(env, self, "recurse", "()V"));
}

/* As much as the JDK's own natives take for a buffer. */
JNIEXPORT jint JNICALL Java_NativeMethods_useStack(JNIEnv *env, jclass self) {
    volatile char buffer[65536];
    jint sum = 0;
    for (unsigned i = 0; i < sizeof buffer; i++) buffer[i] = 1;
    for (unsigned i = 0; i < sizeof buffer; i++) sum += buffer[i];
    return sum;
}
