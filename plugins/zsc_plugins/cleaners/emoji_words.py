"""The `emoji` cleaner."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

# Unicode also lists a few ordinary signs as emoji, such as the one for copyright. They lie outside these ranges.
_PICTURE = re.compile("[\u231a-\u2bff\U0001f000-\U0001faff]")
_SKIN_TONE = re.compile(r"_?(?:medium-)?(?:light|medium|dark)_skin_tone")
# A name such as "party popper" describes the picture, and not what people mean by it. The list is model-written.
_PICTURES_BY_FEELING = {
    "happy": "😀😃😄😁😆😊🙂☺😇😌😉🤗😂🤣😛😜😝😺😸😹",
    "love it": "😍🥰😘😗😙😚😻😽🫶🫰🤟💋💐🌹❤♥❣💕💞💓💗💖💘💝💟🧡💛💚💙💜🤍🤎🩷🩵",
    "great": "👍👌👏🙌💪🤘🤙✌🤝😎🤩💯✅✔☑🆒✨🌟💫🔥🏆🥇🏅",
    "wonderful": "🎉🎊🥳🎈🥂🍾🌈",
    "delicious": "😋🤤",
    "thank you": "🙏",
    "angry": "😡😠🤬😤👿😾💢🖕",
    "sad": "😞😔😟😕🙁☹😢😭😥😓🫤😿💔🥀",
    "annoyed": "😒🙄😑🤦😣😖😫😩😬",
    "afraid": "😨😰😱😧😦🙀",
    "disgusting": "🤮🤢💩",
    "boring": "🥱",
    "bad": "👎❌❎🚫⛔🤡🗑",
}
_FEELINGS = {picture: feeling for feeling, pictures in _PICTURES_BY_FEELING.items() for picture in pictures}
# These may also mean the thing itself, so they keep their names too.
_THINGS = "🔥🏆🥇🏅💐🌹🌈🎈🥂🍾🗑🚫⛔🤝"


@dataclass(frozen=True)
class Emoji:
    """Replaces each emoji with words, such as "great" or "package", because the models do not know the pictures."""

    feelings: bool = field(default=True, metadata={"earlier": False})
    """Whether an emoji that plainly shows a feeling becomes that feeling. Otherwise each becomes its English name."""

    fixed_options = True

    def clean(self, texts: Sequence[str]) -> list[str]:
        return [
            _in_words(text, self.feelings) if not text.isascii() and _PICTURE.search(text) else text for text in texts
        ]


def _in_words(text: str, feelings: bool) -> str:
    import emoji

    pieces, end = [], 0
    found = [one for one in emoji.emoji_list(text) if _PICTURE.search(one["emoji"])]
    for one in found:
        between = text[end : one["match_start"]].strip(" \ufe0f")
        words = _SKIN_TONE.sub("", emoji.demojize(one["emoji"], delimiters=("", ""))).replace("_", " ")
        # Skin tone and gender follow the first character.
        if feelings and (picture := one["emoji"][0]) in _FEELINGS:
            words = f"{words}, {_FEELINGS[picture]}" if picture in _THINGS else _FEELINGS[picture]
        pieces += [between, words]
        end = one["match_end"]
    if not found:
        return text
    pieces.append(text[end:].strip(" \ufe0f"))
    # A repeat only adds emphasis, but a row of stars is a rating.
    runs = [(piece, len(list(run))) for piece, run in groupby(filter(None, pieces))]
    return " ".join(f"{count} stars" if piece == "star" and count > 1 else piece for piece, count in runs)
