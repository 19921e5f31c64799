"""The tool as a command, and a browser for its page."""

import html
import json
import os
import re
import sys
from pathlib import Path

import pytest

from tests.support.vms import Command

BROWSER_OPTIONS = [
    *["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
    *["--disable-background-networking", "--disable-component-update", "--window-size=1200,900"],
    *["--no-sandbox"] * (os.geteuid() == 0),
]
CATCH_ERRORS = "<script>errors = []; onerror = (message) => errors.push(message);</script>"
PUBLISH = """<script>
const result = (() => {%s})();
document.body.replaceChildren(JSON.stringify({errors, result}));
</script>"""


@pytest.fixture(scope="session")
def tool(pyjvm):
    """`pyjvm-tool`, with the shared cache, and room enough that it wraps no line."""
    return Command((sys.executable, "-m", "pyjvm.tools"), {**pyjvm.variables, "COLUMNS": "300"})


@pytest.fixture(scope="session")
def browse(require_tool, tmp_path_factory):
    """browse(page, script) runs the body of a function in the page, and gives its result."""
    chromium = Command((require_tool("chromium"), *BROWSER_OPTIONS))

    def run(page: str, script: str):
        folder = tmp_path_factory.mktemp("browser")
        head, _, rest = page.partition("<head>")
        file = Path(folder, "page.html")
        file.write_text(f"{head}<head>{CATCH_ERRORS}{rest}{PUBLISH % script}", encoding="utf-8")
        dom = chromium(f"--user-data-dir={folder}/user", "--dump-dom", file.as_uri()).checked()
        body = re.search(r"<body>(\{.*\})\s*</body>", dom.stdout, re.DOTALL)
        assert body, dom.stdout[-2000:]
        outcome = json.loads(html.unescape(body[1]))
        assert outcome["errors"] == []
        return outcome["result"]

    return run
