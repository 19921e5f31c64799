"""Collecting cycles that pass through both heaps.

A wrapper is a root for Java, and a peer's object is one for Python, so neither side can free such
a cycle alone. Counting references shows which Python objects only peers keep alive. Their graph
is copied into Java arrays, which the peers then hold, and the wrappers in it stop being roots for
one collection. If Python reaches any of them meanwhile, restore_weakened calls the attempt off.
"""

from cpython.list cimport PyList_GET_ITEM
from cpython.module cimport PyModule_Check
from cpython.object cimport PyObject
from cpython.ref cimport Py_DECREF

from pyjvm.bridge.machine.crossing cimport (
    Crossing, enter_java, finish_java, frame_top, leave_java, start_java,
)
from pyjvm.bridge.wrappers.objects cimport (
    Handle, Realm, check_pending, handle_of, is_wrapper, restore_weakened,
)
from pyjvm.bridge.wrappers.tables cimport HOLD_WEAK, REMOVED, Entry, Map, map_find
from pyjvm.heap.layout cimport Object, expand, load_element
from pyjvm.runtime.allocation cimport new_array
from pyjvm.runtime.collection cimport collect_all, heap_usage
from pyjvm.runtime.members cimport find_field
from pyjvm.runtime.model cimport Field, class_of, store_element, store_reference
from pyjvm.system.types cimport u32

import gc
import sys
from types import ModuleType

cdef extern from "registers.h" nogil:
    void scrub_dead_stack()

cdef extern from "Python.h":
    bint PyObject_IS_GC(value)

cdef enum:
    FEWEST_PEERS = 1024  # that are worth a collection
    BYTES_PER_PEER = 4096  # a larger heap takes longer to collect, so more may pile up

LINKS_FIELD = "$python"  # which every peer's class has
cdef bytes LINKS_NAME = LINKS_FIELD.encode()


cdef class Graph:
    """The Python objects that peers reach. No Python code may run while it is worked out."""

    cdef list nodes
    cdef dict places  # of the nodes, by id
    cdef list children  # for each node, the places of those that it refers to
    cdef list explained  # for each node, how many references to it come from nodes and peers
    cdef set left_out

    def __init__(self):
        self.nodes, self.places, self.children, self.explained = [], {}, [], []
        # Leaving an object out is safe: all that it refers to then counts as alive.
        self.left_out = {
            id(module.__dict__) for module in sys.modules.values() if type(module) is ModuleType}

    cdef Py_ssize_t note_reference(self, value) except -2:
        if not PyObject_IS_GC(value) or isinstance(value, type) or PyModule_Check(value):
            return -1
        key = <size_t><void*>value
        if key in self.left_out:
            return -1
        place = self.places.get(key)
        if place is None:
            place = self.places[key] = len(self.nodes)
            self.nodes.append(value)
            self.explained.append(0)
        self.explained[place] += 1
        return place

    cdef int explore(self) except -1:
        while len(self.children) < len(self.nodes):
            referents = gc.get_referents(self.nodes[len(self.children)])
            places = [self.note_reference(referent) for referent in referents]
            self.children.append([place for place in places if place >= 0])
        return 0

    cdef bint is_held_outside(self, Py_ssize_t place) except -1:
        cdef Py_ssize_t count = PyList_GET_ITEM(self.nodes, place).ob_refcnt
        return count - 1 > self.explained[place]  # `nodes` has one too

    cdef set inner_places(self):
        outer = [place for place in range(len(self.nodes)) if self.is_held_outside(place)]
        return set(range(len(self.nodes))) - reachable(outer, self.children)


cdef set reachable(list starts, edges):
    cdef set seen = set(starts)
    cdef list unexplored = list(starts)
    while unexplored:
        for place in edges[unexplored.pop()]:
            if place not in seen:
                seen.add(place)
                unexplored.append(place)
    return seen


cdef Graph graph_of(Map* peers):
    cdef Graph graph = Graph()
    cdef u32 i
    for i in range(peers.mask + 1):
        if peers.entries[i].key > REMOVED:
            graph.note_reference(<object>peers.entries[i].value)
    graph.explore()
    return graph


cdef bint is_bound_in(Realm realm, value) noexcept:
    return is_wrapper(value) and handle_of(value).wrappers == &realm.tables.wrappers


cdef set weaken(Realm realm, Graph graph):
    """Takes the objects from the inner wrappers. Gives the places of the nodes that reach one."""
    inner = graph.inner_places()
    wrappers = [place for place in inner if is_bound_in(realm, graph.nodes[place])]
    parents = {place: [] for place in inner}
    for place in inner:
        for child in graph.children[place]:
            if child in inner:
                parents[child].append(place)
    realm.weakened = [graph.nodes[place] for place in wrappers]
    for wrapper in realm.weakened:
        handle_of(wrapper).object = NULL
    return reachable(wrappers, parents)


cdef Object* new_links(Realm realm, Crossing* crossing, int length) except NULL:
    start_java(crossing)
    cdef Object* array = new_array(crossing.thread, crossing.thread.vm.known.object_array, length)
    finish_java(crossing)
    check_pending(realm, crossing)
    return array


cdef int link_peers(Realm realm, Crossing* crossing, Object* copies, dict places) except -1:
    """Points each peer at the copy of its Python object, or at nothing."""
    cdef Map* peers = &realm.tables.peers
    cdef Object* peer
    cdef Field* field
    cdef u32 i
    for i in range(peers.mask + 1):
        if peers.entries[i].key > REMOVED:
            peer = <Object*>expand(peers.entries[i].key)
            field = find_field(class_of(peer), LINKS_NAME, NULL)
            place = places.get(<size_t>peers.entries[i].value)
            store_reference(
                crossing.thread, peer, field.offset,
                NULL if place is None else load_element(copies, place))
    return 0


cdef int copy_graph(Realm realm, Crossing* crossing, Graph graph, set kept) except -1:
    """The copy of a node holds its Java object, if it has one, and the copies of its children."""
    cdef Object* copies = new_links(realm, crossing, len(graph.nodes))
    cdef Object* copy
    cdef size_t i
    for place in kept:
        copy = new_links(realm, crossing, len(graph.children[place]) + 1)
        store_element(crossing.thread, copies, place, copy)
    for place in kept:
        copy = load_element(copies, place)
        node = graph.nodes[place]
        if is_bound_in(realm, node):
            store_element(crossing.thread, copy, 0, <Object*>expand(handle_of(node).key))
        for i, child in enumerate(graph.children[place], 1):
            store_element(crossing.thread, copy, i, load_element(copies, child))
    link_peers(realm, crossing, copies, graph.places)
    for place in kept:  # a stale pointer to this array must not keep them all
        store_element(crossing.thread, copies, place, NULL)
    return 0


cdef int prepare(Realm realm) except -1:
    cdef Crossing crossing
    cdef Handle* handle
    cdef Entry* entry
    enter_java(realm.machine, &crossing, frame_top())
    try:
        was_enabled = gc.isenabled()
        gc.disable()
        try:
            graph = graph_of(&realm.tables.peers)
            kept = weaken(realm, graph)
        finally:
            if was_enabled:
                gc.enable()
        if kept:
            copy_graph(realm, &crossing, graph, kept)
        for wrapper in realm.weakened or ():
            handle = handle_of(wrapper)
            entry = map_find(handle.wrappers, expand(handle.key))
            entry.hold = HOLD_WEAK
            realm.tables.has_weak_wrappers = True
    finally:
        leave_java(&crossing)
    return 0


cdef int collect_java(Realm realm) except -1:
    cdef Crossing crossing
    enter_java(realm.machine, &crossing, frame_top())
    try:
        start_java(&crossing)
        scrub_dead_stack()
        collect_all(crossing.thread)
        finish_java(&crossing)
    finally:
        leave_java(&crossing)
    return 0


cdef int conclude(Realm realm) except -1:
    cdef Crossing crossing
    enter_java(realm.machine, &crossing, frame_top())
    try:
        if realm.weakened is not None:
            restore_weakened(realm)
        link_peers(realm, &crossing, NULL, {})
        set_peer_limit(realm)
    finally:
        leave_java(&crossing)
    return 0


cdef void set_peer_limit(Realm realm) noexcept:
    realm.peer_limit = (
        2 * realm.tables.peers.count + FEWEST_PEERS
        + heap_usage(realm.machine.vm).used // BYTES_PER_PEER)


cdef int release_dead(Realm realm) except -1:
    """Lets go of the Python objects whose peers have died."""
    cdef Crossing crossing
    cdef list released = []
    enter_java(realm.machine, &crossing, frame_top())
    try:
        while realm.tables.released.count:
            realm.tables.released.count -= 1
            value = <object>realm.tables.released.items[realm.tables.released.count]
            released.append(value)
            Py_DECREF(value)
            forget_callable(realm, value)
    finally:
        leave_java(&crossing)
    return 0


cdef int forget_callable(Realm realm, value) except -1:
    cdef Entry* entry
    for address in realm.peers_of_callables.get(id(value), {}).values():
        entry = map_find(&realm.tables.peers, <void*><size_t>address)
        if entry and entry.value == <PyObject*>value:
            return 0
    realm.peers_of_callables.pop(id(value), None)
    return 0


def collect(Realm realm not None):
    """Collect Java's heap, and let go of the Python objects that only its garbage held."""
    if realm.is_collecting:
        return
    realm.is_collecting = True
    try:
        prepare(realm)
        scrub_dead_stack()
        collect_java(realm)
    finally:
        realm.is_collecting = False
        if realm.machine.is_open:
            conclude(realm)
    release_dead(realm)


def collect_if_due(Realm realm not None):
    if realm.peer_limit == 0:
        set_peer_limit(realm)
    if realm.tables.peers.count >= realm.peer_limit:
        collect(realm)
    else:
        release_dead(realm)


def holds_python_objects(Realm realm not None):
    return realm.is_open and (realm.tables.peers.count or realm.tables.released.count) != 0
