"""What a column's name says about its content."""

import re
from collections.abc import Sequence

from zsc.files.cells import folded

_TEXT = frozenset(
    """text comment feedback review message msg body description desc content response answer complaint tweet verbatim
    narrative remark utterance sentence transcript kommentar commentaire comentario comentário commento texte texto
    testo tekst nachricht mensaje beschreibung""".split()  # noqa: SIM905
)
# These often hold a text, but as often stand beside the main one.
_PERHAPS_TEXT = frozenset(
    """subject title headline summary abstract question query note detail issue problem reason post request
    suggestion opinion statement phrase article document""".split()  # noqa: SIM905
)
_NOT_TEXT = frozenset(
    """id name company customer client user username author agent owner assignee organisation organization employer
    vendor supplier address street city country region location source channel product department team status category
    type email phone url link file date time timestamp""".split()  # noqa: SIM905
)
_WORDS_IN_A_NAME = 4
_PIECE = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*")
_REMARK = re.compile(r"\([^()]*\)")
_USUAL_ANSWER = re.compile(r"((?:zsc\d*_)*)predicted")
_QUESTION_CODE = re.compile(r"Q(?:ID)?\d[\w.]*", re.IGNORECASE)
_OF_ONESELF = re.compile(r"\b(I|[Mm]y|me)\b")
_PROMPT = re.compile(
    r"(please )?(tell|describe|explain|share|give|provide|let|what|why|how)\b.* (us|you|your)\b"
    r"|.*(own words|anything else you|(any|additional|other|your) (comments|feedback|suggestions))"
    r"|please (describe|specify|enter|state)|(bitte )?beschreiben sie|veuillez (décrire|préciser)|describa"
)
_HEADING = re.compile(
    r".*([?:]|\(optional\))$|q\d|(what|why|how|which)\b.*\?"
    r"|(reason|comment|feedback|description|detail|suggestion)s? (for|of|on|about|from)\b"
    r"|(grund|gründe|begründung|raison|motif|motivo|razón|reden) (für|de[rsl]?|du|d[aio]|della|voor|van)\b"
)
# A form may put its question in the words of whoever answers it.
_OWN_HEADING = re.compile(r"(what|why|how|(some|one |any)?things?) (i|we) [^,.!?:]{1,40}")
_RANK = re.compile(r"_(?:c?\d+|parent)$")


def names_a_text(name: str) -> bool:
    """True of `feedback` and `Review text`, but not of `review_id`: the last word says what a column is."""
    return _last_word(name) in _TEXT


def is_name_of_texts(cell: str) -> bool:
    """True of `Comments`, but not of 'no comment', which is an answer."""
    return len(cell.split()) == 1 and names_a_text(cell) and cell.strip().replace("_", "").isalpha()


def may_name_a_text(name: str) -> bool:
    """True of `title`, a survey's question or its code, and a long name such as 'Feedback - please keep it brief'."""
    words = [folded(word).removesuffix("s") for word in _PIECE.findall(name[:200])]
    long_name = len(words) > _WORDS_IN_A_NAME and not _TEXT.isdisjoint(words)
    return _last_word(name) in _PERHAPS_TEXT or name.rstrip().endswith("?") or is_question_code(name) or long_name


def speaks_of_oneself(text: str) -> bool:
    """True of 'Where is my parcel?', which neither a header nor a note would say."""
    return bool(_OF_ONESELF.search(text))


def is_prompt(text: str) -> bool:
    """True of 'Tell us about your stay' and 'What did you think?'."""
    return bool(_PROMPT.match(folded(text[:500]))) and not speaks_of_oneself(text)


def is_heading(text: str) -> bool:
    """True of what a form puts over its answers: a prompt, any question, or a phrase such as 'Reason for leaving'."""
    return is_prompt(text) or (bool(_HEADING.match(folded(text[:500]))) and not speaks_of_oneself(text))


def is_own_heading(text: str) -> bool:
    """True of 'What I liked best', but not of 'What I got was broken'."""
    words = folded(text[:500])
    return bool(_OWN_HEADING.fullmatch(words)) and {"is", "was", "are", "were"}.isdisjoint(words.split())


def is_question_code(name: str) -> bool:
    return bool(_QUESTION_CODE.fullmatch(name.strip()))


def names_something_else(name: str) -> bool:
    return _last_word(name) in _NOT_TEXT


def answer_columns(columns: Sequence[str]) -> list[int]:
    """The columns of labels that zsc wrote, which are known by the column of confidences that goes with each."""
    names = [folded(name) for name in columns]
    present = set(names)
    return [
        index for index, name in enumerate(names) if _USUAL_ANSWER.fullmatch(name) or f"{name}_confidence" in present
    ]


def tone_column(columns: Sequence[str], labels: int) -> int | None:
    """The column of tones that goes with a column of labels, and is not itself one of zsc's columns of labels."""
    names, answers = [folded(name) for name in columns], answer_columns(columns)
    name = names[labels]
    wanted = f"{name}_sentiment", name.replace("predicted", "sentiment") if answers else "sentiment"
    return next((at for at in range(labels + 1, len(names)) if names[at] in wanted and at not in answers), None)


def own_width(columns: Sequence[str]) -> int:
    """How many columns the table had before zsc added its own to the right of them."""
    return min(answer_columns(columns), default=0) or len(columns)


def added_by_zsc(columns: Sequence[str]) -> set[int]:
    """The columns of labels and of confidences, with those of the runners-up, the parents and the tones."""
    own = {"label", "original_label", "confidence"}
    for name in (folded(columns[index]) for index in answer_columns(columns)):
        own |= {name, f"{name}_confidence", name.replace("predicted", "confidence")}
    tones = {tone_column(columns, index) for index in answer_columns(columns)}
    # A .sav file has a further column for each class's tone.
    each = tuple(f"{folded(columns[at])}_c" for at in tones if at is not None)
    return {
        at
        for at, name in enumerate(map(folded, columns))
        if {name, _RANK.sub("", name)} & own or at in tones or name.rstrip("0123456789") in each
    }


def _last_word(name: str) -> str:
    words = _PIECE.findall(_REMARK.sub("", name[:200].rpartition(".")[2] or name[:200]))
    if not 0 < len(words) <= _WORDS_IN_A_NAME:
        return ""
    word = folded(words[-1])
    return word if word in _NOT_TEXT else word.removesuffix("s")
