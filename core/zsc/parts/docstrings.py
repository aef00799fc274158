"""Reading a part's description from its source code, for `zsc plugins` and the manual."""

import ast
import inspect
import textwrap
from itertools import pairwise


def summary_of_part(part_class: type) -> str:
    """Return the first paragraph of the class's docstring."""
    docstring = inspect.cleandoc(part_class.__doc__ or "")
    # A dataclass without a docstring is given its signature as one.
    return "" if docstring.startswith(f"{part_class.__name__}(") else " ".join(docstring.split("\n\n")[0].split())


def option_notes(part_class: type) -> dict[str, str]:
    """Map each field's name to the string that is written on the line after the field."""
    notes = {}
    for base in reversed(part_class.__mro__):
        try:
            definition = ast.parse(textwrap.dedent(inspect.getsource(base))).body[0]
        except (OSError, TypeError):
            continue  # A class that is built in, or was typed at a prompt, has no source.
        for pair in pairwise(getattr(definition, "body", [])):
            match pair:
                case ast.AnnAssign(target=ast.Name(id=name)), ast.Expr(value=ast.Constant(value=str() as note)):
                    notes[name] = " ".join(note.split())
    return notes
