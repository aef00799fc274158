"""The `non-answers` cleaner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import zsc

_USUAL = (
    "n/a", "not applicable", "no comment", "no comments", "no further comment", "no further comments", "null", "nan",
    "blank", "prefer not to say", "prefer not to answer", "k.A.", "keine Angabe", "kein Kommentar", "sin comentarios",
    "no aplica", "sans objet", "sans commentaire", "pas de commentaire", "nessun commento", "n.v.t.", "geen commentaar",
    "sem comentários",
)  # fmt: skip
_FILLER = re.compile(r"[\s.,\-\u2010-\u2015_/\\?*#~'\"`]+|[xX]+\.?|\(\s*\)|\[\s*\]")
_LONGEST = 60

# Alone, most of these can be a complaint.
_MISSING = r"(?:missing|no answer|no response|not answered|not asked|skipped|refused|empty|don't know)"
# What survey programs and spreadsheets write where an answer is missing.
_CODE = re.compile(
    rf"(?:[-\u2212]\d{{1,4}}|9{{1,3}}[6-9]|7{{2,4}}|8{{2,4}}|6{{2,4}})(?:[.,]0+)?(?:\W+{_MISSING}\W*)?|#[a-z/0]+[!?]"
    rf"|not answered|not asked|skipped|[(\[<]{_MISSING}[)\]>]"
)
# These two are matched with a text's words alone, in lower case and with single spaces between them.
_ALL_IS_WELL = (
    r"(?:(?:its|it is|all|all is|everything|everythings|everything is|everything was) )?(?:all )?"
    r"(?:good|fine|great|ok|okay|perfect)|thanks|thank you|sorry|really|at all|much|else|more|so far|for now|right now"
    r"|at (?:the|this) (?:moment|time)|in particular|special|specific|comes to mind|(?:that )?i can think of"
    r"|to (?:add|say|note|report|improve|change|mention|suggest|complain about)|(?:im|i am|very) (?:happy|satisfied)"
    r"|keep it up|alles (?:gut|bestens)|todo bien|tout va bien|à signaler"
)
_NONE = (
    r"no (?:complaints?|issues?|problems?|suggestions?|concerns?|changes?|improvements?|feedback)(?: needed)?"
    r"|no|nope|none|nil|nothing|not really|nichts|nein|keine|nada|ninguno|ninguna|rien|non|aucun|niente|niets|geen|nee"
    r"|nah|not much|(?:i )?cant think of any(?:thing)?|нет|ничего|特になし|なし|没有|无"
    r"|(?:all|all is|everything is) (?:good|fine)"
)
_NOTHING = re.compile(rf"(?:{_NONE})(?: (?:{_NONE}|{_ALL_IS_WELL}))*")
_DO_NOT_KNOW = re.compile(r"(?:i )?(?:do ?no?t know|dunno)|idk|dk|(?:im )?(?:not sure|unsure)|no (?:idea|opinion)")
_CONSENT = {"yes", "agree", "accept", "approve", "support", "in favour", "in favor"}
_PRAISE = {"positive", "good", "satisfied", "happy", "praise", "compliment"}


@dataclass(frozen=True)
class NonAnswers:
    """Gives no label to a text that only says that there is no answer, such as "n/a", "-99" or "nothing"."""

    also: tuple[str, ...] = ()
    """More texts that count as no answer. Letter case, spaces and punctuation do not matter."""
    keep: tuple[str, ...] = ()
    """Texts that are real answers in your file, such as "NA" for North America."""
    survey: bool = field(default=True, metadata={"earlier": False})
    """Also count codes such as -99, and a bare "no", "nothing" or "don't know"."""
    answers: tuple[str, ...] = ()
    """The labels that take such texts, such as "nothing to improve". The fit sets this."""
    opinions: bool = False
    """Whether the labels are opinions, to which "no complaints" is an answer. The fit sets this."""

    fixed_options = True

    def options_for(self, task: zsc.Task) -> dict[str, Any]:
        names = [name.casefold() for label in task.labels for name in label.names]
        # To a question, "no" is an answer.
        is_question = task.question or (len(task.labels) == 2 and any(name.startswith("not ") for name in names))
        takers = ["no"] if is_question or _CONSENT & set(names) else []
        takers += [name for name in names if self._kind(name) or _opens_with_nothing(name)]
        return {"answers": tuple(takers), "opinions": bool(task.scale or _PRAISE & set(names))}

    def clean(self, texts: Sequence[str]) -> list[str]:
        kept = set(map(_key, self.keep))
        takers = {self._kind(name) or "nothing": name for name in reversed(self.answers)}

        def cleaned(text: str) -> str:
            if not (kind := self._kind(text)) or _key(text) in kept or text in self.answers:
                return text
            # In its label's own words, the text cannot miss that label. One code does not stand for another.
            return "" if kind == "code" else takers.get(kind, "")

        return list(map(cleaned, texts))

    def _kind(self, text: str) -> str | None:
        if len(text) > max([_LONGEST, *(2 * len(one) for one in self.also)]):
            return None
        key = _key(text)
        if key in _USUAL_KEYS or key in map(_key, self.also) or _FILLER.fullmatch(text):
            return "no comment"
        if not self.survey:
            return None
        lower = text.casefold()
        words = " ".join(re.findall(r"\w+", lower.replace("'", "")))
        if _CODE.fullmatch(lower):
            return "code"
        # "No good" is an opinion, and "No, all good" is not.
        if _NOTHING.fullmatch(words) and not re.match(r"no(?:thing)? +(?:good|great)", lower):
            return None if self.opinions and " " in words else "nothing"
        return "do not know" if _DO_NOT_KNOW.fullmatch(words) else None


def _opens_with_nothing(name: str) -> bool:
    return bool(re.match(r"(?:nothing|none|all good|all fine|everything is fine)\b", name.casefold()))


def _key(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold())) or text.strip()


_USUAL_KEYS = set(map(_key, _USUAL))
