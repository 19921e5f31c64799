"""Breaks Java text into indented lines. Each statement gets its own, for stack traces to tell."""

import re

INDENT = "    "
# A block's braces have spaces inside them, unlike those of an array's initialiser.
_TOKEN = re.compile(r"\{ | \}|; ?|[()]|.")


def lay_out(text: str) -> str:
    """Whatever is between parentheses stays on one line."""
    lines: list[str] = []
    line, depth, parentheses = "", 0, 0
    for token in _TOKEN.findall(re.sub(r" +\}", "  }", text)):
        parentheses += {"(": 1, ")": -1}.get(token, 0)
        line += token
        if parentheses or token not in ("{ ", " }", ";", "; "):
            continue
        depth -= token == " }"
        lines.append(INDENT * depth + " ".join(line.split()))
        depth += token == "{ "
        line = ""
    return re.sub(r"\}\n *(?=else|catch|finally|while)", "} ", "\n".join(lines)) + "\n"
