"""zsc's messages, for a reader who has a page and no command line."""

import re

from zsc.contract.credentials import without_secrets

# Where the page has a control for a flag, the whole piece of advice is replaced.
_ADVICE = {
    "--text-column": "Tick the column that holds the texts.",
    "--sheet": "Choose the sheet.",
    "--encoding": "You can choose the encoding on this page.",
    "--no-header|--header-rows": "You can set the header rows on this page.",
    "--other": "You can turn on “Other” under Classes.",
    "--scale": "You can choose “The steps of a scale” under Classes.",
    "--multi-label": "You can allow several classes for a row under Classes.",
    "--about": "You can say what the texts are under Classes.",
    "--labels": "You can change the classes and their order under Classes.",
    "--examples|--review|--teacher": "Some answers under Teach would help.",
}
_NAMES = {"--scale": "a scale", "--multi-label": "several classes a row", "--other": "“Other”"}
_FLAG = re.compile(r"(?<![\w'\"-])--[a-z][a-z-]+")
_QUOTED = re.compile(r"""(?<!\w)(['"]).*?\1(?!\w)""")
_SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z])|\n")
_WORKSPACE_FOLDER = re.compile(r"(?:[A-Z]:|(?<!\S))[/\\][^\n]*?[/\\][0-9a-f]{16}[/\\]file[/\\]")


def for_the_page(message: object) -> str:
    text = _WORKSPACE_FOLDER.sub("", without_secrets(str(message))).replace("chat.url", "the address")
    cause, *advice = _SENTENCE_END.split(text)
    for place, sentence in enumerate(advice):
        if re.search("[Ll]eave out --(scale|multi-label|other)", sentence):
            advice[place] = "Change the options under Classes."
        elif "say what each means in a labels file" in sentence:
            advice[place] = "If they are codes, give each a description there."
        elif flags := _FLAG.findall(_QUOTED.sub("", sentence)):
            advice[place] = " ".join(own for names, own in _ADVICE.items() if {*flags} & {*names.split("|")})
    cause = _FLAG.sub(lambda flag: _NAMES.get(flag[0], flag[0]), cause)
    return " ".join(filter(None, dict.fromkeys([cause, *advice])))
