"""What pyjvm-tool asks of a VM. A journal gets either a profile or explanations."""

from pyjvm.jdk.inspection.explanation cimport explain_methods, prepare_explanation
from pyjvm.jdk.inspection.precompilation cimport precompile_classes
from pyjvm.jdk.inspection.profiler cimport profiler_finish, profiler_start
from pyjvm.runtime.flags cimport flag, flag_text
from pyjvm.system.locks cimport monotonic_nanos
from pyjvm.tiering.journal cimport (
    add_fields, begin_record, complete_journal, end_record, open_journal,
)
from pyjvm.tiering.state cimport tiering_of


cdef public void inspection_start(Thread* thread) noexcept nogil:
    cdef VM* vm = thread.vm
    if flag_text(vm, "PrecompiledClassesFile")[0]:
        precompile_classes(thread, flag_text(vm, "PrecompiledClassesFile"))
    if not (flag_text(vm, "JournalFile")[0] and open_journal(vm, flag_text(vm, "JournalFile"))):
        return
    if flag(vm, "ProfileInterval"):
        profiler_start(vm)
    elif flag_text(vm, "ExplainedClass")[0]:
        prepare_explanation(thread, flag_text(vm, "ExplainedClass"))


cdef public void inspection_finish(VM* vm) noexcept nogil:
    if tiering_of(vm).journal == NULL:
        return
    if flag(vm, "ProfileInterval"):
        profiler_finish(vm)
    else:
        explain_methods(vm)
    begin_record(vm, "end")
    add_fields(vm, "t", monotonic_nanos())
    end_record(vm)
    complete_journal(vm)
