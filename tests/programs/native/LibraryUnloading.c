/* Counts its loads in a static, and reports its unloading through a system property. */
#include <jni.h>

static int loads;

JNIEXPORT jint JNICALL JNI_OnLoad(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_9);
    loads++;
    return (*env)->FindClass(env, "LibraryUnloading$Plugin") ? JNI_VERSION_9 : JNI_ERR;
}

JNIEXPORT void JNICALL JNI_OnUnload(JavaVM *vm, void *reserved) {
    JNIEnv *env;
    (*vm)->GetEnv(vm, (void **)&env, JNI_VERSION_9);
    jclass system = (*env)->FindClass(env, "java/lang/System");
    jmethodID set = (*env)->GetStaticMethodID(env, system, "setProperty",
                                              "(Ljava/lang/String;Ljava/lang/String;)Ljava/lang/String;");
    (*env)->CallStaticObjectMethod(env, system, set, (*env)->NewStringUTF(env, "unloaded"),
                                   (*env)->NewStringUTF(env, "true"));
}

JNIEXPORT jint JNICALL Java_LibraryUnloading_00024Plugin_getAsInt(JNIEnv *env, jobject self) {
    return loads;
}
