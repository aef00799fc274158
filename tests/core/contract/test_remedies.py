import ast
import pickle
import re
from pathlib import Path

import pytest

import zsc
from zsc.cli import cli
from zsc.cli.messages import as_flag, in_words
from zsc.contract.errors import worded

ROOT = Path(__file__).parents[3]
SOURCES = [file for folder in ("core", "plugins", "knowledge") for file in (ROOT / folder).rglob("*.py")]
FLAGS = {flag for command in cli.commands.values() for one in command.params for flag in one.opts + one.secondary_opts}


def nodes():
    return [(file, node) for file in SOURCES for node in ast.walk(ast.parse(file.read_bytes()))]


@pytest.mark.parametrize(
    ("options", "keyword", "flag"),
    [
        ({"encoding": "cp1252"}, "encoding='cp1252'", "--encoding cp1252"),
        ({"labels__encoding": "cp1252"}, "encoding='cp1252'", "--labels-encoding cp1252"),
        ({"multi_label": True}, "multi_label=True", "--multi-label"),
        ({"header_rows": 0}, "header_rows=0", "--no-header"),
        ({"cache": False}, "cache=False", "--no-cache"),
        ({"text_columns": ...}, "`text_columns`", "--text-column"),
        ({"settings": {"a.b": "c"}}, "settings={'a.b': 'c'}", "--set a.b=c"),
    ],
)
def test_each_front_door_words_a_remedy_for_its_own_user(options, keyword, flag):
    made = zsc.ZscError("It costs $5.", zsc.Remedy(f"Add ${next(iter(options))}.", **options))
    error = pickle.loads(pickle.dumps(made))

    assert str(error) == f"It costs $5. Add {keyword}."
    assert in_words(error) == f"It costs $5. Add {flag}."
    assert worded(error.pieces, lambda option, value: None) == "It costs $5."


def test_every_remedy_names_a_flag_that_exists():
    calls = [node for _, node in nodes() if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("Remedy")]
    options = {keyword.arg for call in calls for keyword in call.keywords if keyword.arg}
    # For these, `zsc run` gives a whole command.
    options -= {"knowledge_prompts", "answer_prompts", "discover"}

    assert options
    assert [name for name in options if not {as_flag(name, ...), as_flag(name, False)} & FLAGS] == []


def test_no_text_outside_the_command_line_names_a_flag():
    # The page shows the command that does the same as its steps, and an export's card shows how to run it.
    show_commands = "commands.py", "card.py"
    own = [(file, node) for file, node in nodes() if "cli" not in file.parts and file.name not in show_commands]
    texts = [(file.name, node.value) for file, node in own if isinstance(getattr(node, "value", None), str)]

    assert [(name, text) for name, text in texts if FLAGS & set(re.findall(r"--[a-z-]+", text))] == []
