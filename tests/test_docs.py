"""The docs' examples run, and their links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXAMPLE = re.compile(r"^```(python|console)\n(.*?)^```", re.MULTILINE | re.DOTALL)
# Its examples need a server, which its own test starts.
NEEDS_SERVER = "api.md"


def each(pages):
    return pytest.mark.parametrize("path", pages, ids=lambda path: str(path.relative_to(ROOT)))


def as_python(language, block):
    if language == "python":
        return block
    commands = re.findall(r"^\$ (.*)", block.replace("\\\n", " "), re.MULTILINE)
    return "".join(
        f"__import__('subprocess').run({command!r}, shell=True, check=True)\n" for command in commands
    )


@each([path for path in PAGES if EXAMPLE.search(path.read_text()) and path.name != NEEDS_SERVER])
def test_the_examples_run(path, tmp_path):
    script = "".join(as_python(*example) for example in EXAMPLE.findall(path.read_text()))
    environment = {name: value for name, value in os.environ.items() if not name.startswith("IGATE_")}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment["IGATE_DATA_DIR"] = str(tmp_path / "site")
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stderr


@each(PAGES)
def test_links_lead_to_a_page_and_a_heading(path):
    for address, fragment in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / address if address else path
        assert target.exists(), address
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]
