/* The C side of NativeCalls.java. */
#include <jni.h>

#define NATIVE(type, name, ...) \
    JNIEXPORT type JNICALL Java_NativeCalls_##name(JNIEnv *env, jclass self, __VA_ARGS__)

NATIVE(jint, add, jint a, jint b) { return a + b; }

NATIVE(jint, readRegion, jintArray array, jint start) {
    jint pair[2];
    (*env)->GetIntArrayRegion(env, array, start, 2, pair);
    return pair[0] ^ pair[1];
}

NATIVE(jstring, dropFirst, jstring string) {
    const char *text = (*env)->GetStringUTFChars(env, string, NULL);
    jstring rest = (*env)->NewStringUTF(env, text + 1);
    (*env)->ReleaseStringUTFChars(env, string, text);
    return rest;
}

NATIVE(jint, firstByte, jobject buffer) {
    const jbyte *bytes = (*env)->GetDirectBufferAddress(env, buffer);
    return bytes[0] + (*env)->GetDirectBufferCapacity(env, buffer);
}

NATIVE(jlong, callBack, jobject target, jint times) {
    jmethodID twice = (*env)->GetMethodID(env, self, "twice", "(I)I");
    jlong sum = 0;
    for (jint i = 0; i < times; i++) sum += (*env)->CallIntMethod(env, target, twice, i);
    return sum;
}

NATIVE(jlong, makeObjects, jint times) {
    jmethodID constructor = (*env)->GetMethodID(env, self, "<init>", "()V");
    jlong same = 0;
    for (jint i = 0; i < times; i++) {
        jobject made = (*env)->NewObject(env, self, constructor);
        jobject global = (*env)->NewGlobalRef(env, made);
        same += (*env)->IsSameObject(env, made, global);
        (*env)->DeleteGlobalRef(env, global);
        (*env)->DeleteLocalRef(env, made);
    }
    return same;
}

JNIEXPORT int plain_add(int a, int b) { return a + b; }

JNIEXPORT long plain_call_back(int (*function)(int), int times) {
    long sum = 0;
    for (int i = 0; i < times; i++) sum += function(i);
    return sum;
}
