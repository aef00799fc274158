"""Runs the examples of the README and the manual.

A page's fenced blocks run in order in one empty folder, and its Python blocks share their names.
`sh` and `python` blocks run, one with `title="name"` is written to that file, and one with `no-run` is skipped.
"""

import os
import re
import runpy
import subprocess
import sys
from pathlib import Path
from types import ModuleType

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[1]
# Output and data. Any other language is refused, so that a block marked `bash` or `py` cannot go untested.
ONLY_SHOWN = {"text", "toml", "csv", "json"}


def blocks_of(page):
    tokens = MarkdownIt().parse(page.read_text(encoding="utf-8"))
    return [token for token in tokens if token.type == "fence" and "no-run" not in token.info.split()]


def run_blocks(page, names):
    for block in blocks_of(page):
        language, line = block.info.partition(" ")[0], block.map[0] + 1
        if title := re.search(r'title="([^"]+)"', block.info):
            Path(title[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(title[1]).write_text(block.content, encoding="utf-8")
        elif language == "python":
            # Padded, so that a traceback points into the page.
            exec(compile("\n" * line + block.content, str(page), "exec"), names)
        elif language == "sh":
            done = subprocess.run(["bash", "-euo", "pipefail", "-c", block.content], stdin=subprocess.DEVNULL)
            assert done.returncode == 0, f"{page.name}, line {line}: the commands failed"
        else:
            assert language in ONLY_SHOWN, f"{page.name}, line {line}: mark the block sh, python, text or no-run"


@pytest.fixture
def run_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    # Dataclasses look their module up by name.
    monkeypatch.setitem(sys.modules, "example", ModuleType("example"))
    return lambda page: run_blocks(page, vars(sys.modules["example"]))


PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if blocks_of(page)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run(page, run_page):
    run_page(page)


def test_blocks_run_in_order_and_share_files_and_names(run_page, tmp_path):
    blocks = {
        'text title="a.txt"': "one",
        "sh": "cp a.txt b.txt",
        "sh no-run": "false",
        "python": "read = open('b.txt').read()",
        "text": "false",
        "python second": "open('c.txt', 'w').write(read)",
    }
    (tmp_path / "page.md").write_text("".join(f"```{info}\n{code}\n```\n" for info, code in blocks.items()))

    run_page(tmp_path / "page.md")

    assert (tmp_path / "c.txt").read_text() == "one\n"


@pytest.mark.parametrize("block", ["sh\nfalse | cat\ntrue", "python\nassert False", "bash\ntrue"])
def test_a_broken_or_unmarked_example_fails(block, run_page, tmp_path):
    (tmp_path / "page.md").write_text(f"```{block}\n```\n")

    with pytest.raises(AssertionError):
        run_page(tmp_path / "page.md")


def test_the_reference_is_what_the_code_says():
    made = runpy.run_path(ROOT / "docs/make_reference.py")

    assert made["PAGE"].read_text(encoding="utf-8") == made["reference"](), "run python docs/make_reference.py"


LINKED = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("benchmarks/*.md")]


@pytest.mark.parametrize("page", LINKED, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_the_links_of_a_page_lead_somewhere(page):
    broken = []
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8")) if anchor and target.exists() else []
        anchors = ["", *(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings)]
        if not target.exists() or anchor not in anchors:
            broken.append((file, anchor))

    assert broken == []


@pytest.mark.parametrize("page", ["CONTRIBUTING.md", "docs/architecture.md"])
def test_the_source_files_that_a_page_names_exist(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    paths = re.findall(r"`((?:core|plugins|knowledge|tests|benchmarks)/[\w./-]+\.\w+)`", text)

    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []
