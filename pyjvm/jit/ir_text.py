"""The IR as text, for people and for tests.

    b1 <- b0 b2:
      v1:I = phi 0 v4
      v2:I = getfield_I[12] v0
      guard[1] v3 {0@7 1=v1 2=null; new 3 locks=1 I8=v2}
      branch v3 -> b2 b3

Constants are `5`, `5J`, `5F` and `5D` (the last two as bits), `null`, `@3` and `@3M` for link
slots, and `#0` for a removed object. A state lists frames as method@step with their slots.
"""

import re
from collections.abc import Callable, Iterator

from pyjvm.jit.ir import (
    NULL,
    Block,
    Frame,
    Graph,
    Node,
    RemovedObject,
    Site,
    State,
    linked,
    number,
    virtual,
)
from pyjvm.jit.operations import LINKED, NUMBER, OPS, PHI, VIRTUAL

_NODE = re.compile(
    r"(?:(?P<name>\w+):(?P<type>\w) = )?(?P<op>\w+)(?:\[(?P<k>-?\d+)\])?(?P<inputs>[^{!]*?)"
    r"(?: \{(?P<state>.*)\})?(?P<flags>(?: !\w+)*)(?: -> (?P<successors>.*))?"
)


def _constant_text(node: Node) -> str:
    if node.op is VIRTUAL:
        return f"#{node.k}"
    suffix = node.type.strip("IL")
    return f"@{node.k}{suffix}" if node.op is LINKED else f"{node.k}{suffix}"


def _state_parts(state: State, name: Callable[[Node], str]) -> Iterator[str]:
    values = map(name, state.values)
    for frame in state.frames:
        slots = "".join(f" {slot}={next(values)}" for slot in frame.slots)
        yield f"{frame.method}@{frame.step}{slots}"
    for removed in state.objects:
        length = f" length={removed.length}" if removed.length != -1 else ""
        locks = f" locks={removed.locks}" if removed.locks else ""
        places = "".join(f" {code}{at}={next(values)}" for code, at in removed.places)
        yield f"new {removed.cls}{length}{locks}{places}"
    if state.is_hoisted:
        yield "hoisted"


def format_graph(graph: Graph) -> str:
    """Blocks and values are numbered in order."""
    labels = {block: f"b{i}" for i, block in enumerate(graph.blocks)}
    names = {node: f"v{i}" for i, node in enumerate(n for n in graph.nodes() if n.type)}
    names[NULL] = "null"

    def name(node: Node) -> str:
        if node not in names and node.op in (NUMBER, LINKED, VIRTUAL):
            return _constant_text(node)
        return names[node]

    lines = []
    for block in graph.blocks:
        sources = "".join(f" {labels[b]}" for b in block.predecessors)
        lines.append(f"{labels[block]}{' <-' * bool(sources)}{sources}:")
        for node in block.phis + block.nodes:
            words = [node.op.name + f"[{node.k:d}]" * bool(node.k), *map(name, node.inputs)]
            if node.type:
                words.insert(0, f"{name(node)}:{node.type} =")
            if node.state:
                words.append(f"{{{'; '.join(_state_parts(node.state, name))}}}")
            words += ["!covered"] * node.site.is_covered + ["!caught"] * node.is_caught
            if node is block.nodes[-1] and block.successors:
                words += ["->", *(labels[b] for b in block.successors)]
            lines.append("  " + " ".join(words))
    return "\n".join(lines)


def _parse_constant(text: str) -> Node:
    if text == "null":
        return NULL
    digits, suffix = text.strip("@#JFDM"), text.lstrip("@#-0123456789")
    if text[0] == "#":
        return virtual(int(digits))
    if text[0] == "@":
        return linked(suffix or "L", int(digits))
    return number(suffix or "I", int(digits))


def _parse_state(text: str, value: Callable[[str], Node]) -> State:
    state = State((), [])
    for part in text.split("; "):
        head, *words = part.split()
        pairs = dict(word.split("=") for word in words if "=" in word)
        if head == "hoisted":
            state.is_hoisted = True
        elif head == "new":
            length, locks = int(pairs.pop("length", -1)), int(pairs.pop("locks", 0))
            places = tuple((place[0], int(place[1:])) for place in pairs)
            state.objects += (RemovedObject(int(words[0]), length, locks, places),)
        else:
            method, step = map(int, head.split("@"))
            state.frames += (Frame(method, step, tuple(map(int, pairs))),)
        state.values += map(value, pairs.values())
    return state


def parse_graph(text: str) -> Graph:
    """The inverse of format_graph. Any names will do for blocks and values."""
    lines = [line.strip() for line in text.strip().splitlines()]
    blocks = {line[:-1].split()[0]: Block() for line in lines if line.endswith(":")}
    values: dict[str, Node] = {}
    parsed = []
    for line in lines:
        if line.endswith(":"):
            label, *sources = line[:-1].split()
            block = blocks[label]
            block.predecessors = [blocks[source] for source in sources[1:]]
            continue
        if not (match := _NODE.fullmatch(line)):
            raise ValueError(f"not a node: {line}")
        node = Node(OPS[match["op"]], match["type"] or "", [], int(match["k"] or 0))
        node.site = Site(is_covered="covered" in match["flags"])
        node.is_caught = "caught" in match["flags"]
        (block.phis if node.op is PHI else block.nodes).append(node)
        block.successors += [blocks[label] for label in (match["successors"] or "").split()]
        values[match["name"]] = node
        parsed.append((node, match))

    def value(name: str) -> Node:
        return values.get(name) or _parse_constant(name)

    for node, match in parsed:
        node.inputs = [value(name) for name in match["inputs"].split()]
        node.state = _parse_state(match["state"], value) if match["state"] else None
    return Graph(list(blocks.values()))
