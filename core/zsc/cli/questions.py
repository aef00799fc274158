"""`--question`: several columns of one file, each with its own model and its own output columns."""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import Any

import zsc
from zsc.cli import inputs
from zsc.cli.destinations import output_path
from zsc.cli.inputs import Options
from zsc.cli.labelling import write_output
from zsc.files.layout.text_columns import SeveralTextColumnsError
from zsc.runtime.atomic import written_whole
from zsc.runtime.console import notice
from zsc.runtime.model_folder import QUESTIONS, check_model_folder, questions_in

_ONE_EACH = ("passages", "review", "report", "answers")


def for_each_question(command: Callable[[dict[str, Any]], None], options: dict[str, Any]) -> None:
    """Run the command for each question and write all their columns together, or just run it if there are none."""
    saved = questions_in(options["model"])
    if not (asked := _asked(options, saved)):
        try:
            return command(options)
        except SeveralTextColumnsError as error:
            hint = "To label each by itself, give each to --question instead." * ("labels_file" in options)
            raise zsc.ZscError(*error.pieces, hint) from error
    save, gathered = options.get("save"), list[Any]()
    if save and not questions_in(save):
        check_model_folder(save)
        if save.exists() and any(save.iterdir()):
            raise zsc.ZscError(f"{save} holds the model of a single question. Choose a new folder.")
    reading = {"text_columns": list(asked), "usual_encoding": saved.get("encoding")}
    texts = inputs.open_texts(options["file"], options | reading)
    folders = _folders(saved, list(asked), texts.text_columns, options["model"])
    goes_on = save and saved and save.resolve() == options["model"].resolve()
    index = {"folders": (saved["folders"] if goes_on else {}) | folders}
    index["encoding"] = options["encoding"] or saved.get("encoding")
    used: list[Path] = []
    every = {column.casefold(): column for column in (*saved.get("folders", ()), *folders)}
    options |= {"all_questions": list(every.values()), "examples_used": used}
    with _indexed(save, index) if save else nullcontext():
        for own_texts, (column, folder), labels in zip(texts.by_column(), folders.items(), asked.values(), strict=True):
            notice(f"\nThe question {column!r}:")
            own = options | labels | {"texts": own_texts, "gathered": gathered}
            own |= {name: path.with_stem(f"{path.stem}-{folder}") for name in _ONE_EACH if (path := options.get(name))}
            own |= {"model": options["model"] / folder if saved else options["model"], "save": save and save / folder}
            if options["output_column"] or not saved:
                own["output_column"] = f"{column}_{options['output_column'] or 'predicted'}"
            command(own)
    for file in options.get("examples", ()) if len(options["all_questions"]) > 1 else ():
        if file not in used:
            zsc.warn(f"No question learnt from {file}: it has no label or correction for {' or '.join(folders)}.")
    if gathered:
        rows = texts.sample(options["sample"], options.get("seed") or 0) if options["sample"] else texts
        write_output(rows, gathered, options)
    if output_path(options):
        notice(f"Wrote {options['output']}, with labels in {', '.join(repr(next(iter(one[0]))) for one in gathered)}.")
    return None


@contextmanager
def _indexed(save: Path, index: dict[str, Any]) -> Iterator[None]:
    """List the questions in the folder of their models. After a failure it lists every model that is there."""
    earlier, is_new = questions_in(save), not save.exists()
    save.mkdir(exist_ok=True)
    try:
        yield
    except BaseException:
        made = {column: folder for column, folder in index["folders"].items() if (save / folder).is_dir()}
        index = index | earlier | {"folders": earlier.get("folders", {}) | made}
        raise
    finally:
        if index["folders"]:
            with written_whole(save / QUESTIONS) as draft:
                draft.write_text(json.dumps(index, indent=1), encoding="utf-8")
        elif is_new:
            with suppress(OSError):
                save.rmdir()


def _asked(options: Options, saved: Options) -> dict[str, dict[str, Any]]:
    """Each question's column, with the options that give it labels of its own."""
    asked: dict[str, dict[str, Any]] = {}
    for given in options["questions"] or saved.get("folders", ()):
        column, equals, file = given.rpartition("=")
        own = {"labels_file": Path(file), "label_list": (), "single_labels": ()}
        if not (equals and Path(file).suffix and "labels_file" in options) or given in saved.get("folders", ()):
            column, own = given, {}
        if column in asked:
            raise zsc.ZscError(f"--question {column} is given twice. Keep one.")
        if "labels_file" in options and not (inputs.given_labels({**options, **own}) or options["model"]):
            raise zsc.ZscError(
                f"The question {column!r} has no labels. Add --labels, or write it as COLUMN=labels.txt."
            )
        asked[column] = own
    if asked and options["text_columns"]:
        raise zsc.ZscError("Each question has a column of its own, so leave out --text-column. Use --question alone.")
    if asked and options["file"] is None:
        raise zsc.ZscError("No file of texts is given. Name one, as in `zsc run survey.csv`.")
    return asked


def _folders(saved: Options, asked: list[str], columns: list[str], model: Path) -> dict[str, str]:
    """For each column, a name that is safe for a folder and that no other has."""
    if saved:
        known = {column.casefold(): folder for column, folder in saved["folders"].items()}
        if unknown := [one for one, column in zip(asked, columns, strict=True) if column.casefold() not in known]:
            raise zsc.ZscError(f"{model} has no question {unknown[0]!r}. It has {', '.join(saved['folders'])}.")
        return {column: known[column.casefold()] for column in columns}
    if len(set(columns)) < len(asked):
        raise zsc.ZscError("Two questions name the same column. Keep one.")
    names = [re.sub(r"\W+", "_", column).strip("_")[:40].lower() for column in columns]
    are_distinct = all(names) and len(set(names)) == len(names)
    return {one: names[at] if are_distinct else f"{at + 1}_{names[at]}" for at, one in enumerate(columns)}
