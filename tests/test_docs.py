"""The docs' `python` and `sh` blocks run, page by page, beside a fresh `suffice demo --out demo`."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import suffice
from suffice.cli import main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page):
    return re.findall(r"^```(python|sh)\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("docs") / "demo"
    suffice.demo(folder)
    return folder


def run_shell(code, monkeypatch):
    """A block of plain `suffice` commands runs in this process, which has already imported torch."""
    lines = [words for line in code.replace("\\\n", " ").splitlines() if (words := shlex.split(line, comments=True))]
    if re.search(r"[|<>$*&]", code) or any(words[0] != "suffice" for words in lines):
        monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
        subprocess.run(["bash", "-ec", code], check=True)
        return
    for words in lines:
        monkeypatch.setattr(sys, "argv", words)
        with pytest.raises(SystemExit) as end:
            main()
        assert end.value.code == 0, words


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page)], ids=lambda page: page.name)
def test_the_examples_run(page, demo, tmp_path, monkeypatch):
    shutil.copytree(demo, tmp_path / "demo")
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, code in blocks(page):
        if language == "python":
            exec(compile(code, page.name, "exec"), names)
        else:
            run_shell(code, monkeypatch)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
