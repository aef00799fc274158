"""What is asked, and the form in which a server takes it."""

import re
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

# What a request can do without: how a refusal names it, and what the user is told.
_EXTRAS = {
    "temperature": (r"temperature", "a temperature of 0, so its answers may vary from run to run"),
    "system": (r"system.{0,20}(role|message)|role.{0,60}system", "a system message, so all goes in one message"),
    "json_schema": (r"response_format|schema|grammar", "a schema for the reply, so zsc only asks for JSON"),
    "json_object": (r"response_format|json.(object|mode)", "JSON mode, so zsc asks for JSON in words"),
}
_USUAL_CAP, _NEWER_CAP = "max_tokens", "max_completion_tokens"
# Below this, it is the request that must get shorter.
_LOWEST_CAP = 256


class Prompt(NamedTuple):
    """The data goes as JSON, in a message of its own, so that nothing in it can pass for an instruction."""

    instructions: str
    message: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class RequestForm:
    """Servers differ in what they take. The first form has everything. `cap` is the most tokens in the reply."""

    cap: int | None
    cap_name: str = _USUAL_CAP
    extras: tuple[str, ...] = tuple(_EXTRAS)

    def body(self, prompt: Prompt) -> dict[str, Any]:
        messages = [{"role": "system", "content": prompt.instructions}, {"role": "user", "content": prompt.message}]
        if "system" not in self.extras:
            messages = [{"role": "user", "content": f"{prompt.instructions}\n\n{prompt.message}"}]
        body: dict[str, Any] = {"messages": messages}
        if "temperature" in self.extras:
            body["temperature"] = 0
        if self.cap:
            body[self.cap_name] = self.cap
        if "json_schema" in self.extras:
            described = {"name": "reply", "strict": True, "schema": prompt.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif "json_object" in self.extras:
            body["response_format"] = {"type": "json_object"}
        return body

    def mended(self, refusal: str) -> "RequestForm | None":
        """The form with a change to what the refusal names, or None if it names nothing that can change."""
        named = [extra for extra in self.extras if re.search(_EXTRAS[extra][0], refusal, re.IGNORECASE)]
        return self._with_other_cap(refusal) or (self._without(named[0]) if named else None)

    def guesses(self) -> list["RequestForm"]:
        """The forms to try after a refusal that names nothing, each once."""
        forms = [self._without("json_schema"), self._without("json_schema", "json_object"), self._with_cap_over(4)]
        return [form for form in dict.fromkeys(forms) if form and form != self]

    def lacks(self, earlier: "RequestForm") -> list[str]:
        """What the earlier form had, in words."""
        lacking = [_EXTRAS[extra][1] for extra in earlier.extras if extra not in self.extras]
        if self.cap != earlier.cap and self.cap:
            lacking.append(f"replies of {earlier.cap:,} tokens, so zsc allows {self.cap:,}")
        elif self.cap != earlier.cap:
            lacking.append("chat.max_tokens, so it decides the length of a reply")
        return lacking

    def _with_other_cap(self, refusal: str) -> "RequestForm | None":
        if not self.cap:
            return None
        amounts = re.findall(r"\b\d{3,}\b", refusal.replace(",", ""))
        is_named = re.search(r"max_\w*tokens", refusal)
        offers_newer = self.cap_name == _USUAL_CAP and _NEWER_CAP in refusal
        if str(self.cap) in amounts or (is_named and amounts and not offers_newer):
            return self._with_cap_over(2)
        if not is_named:
            return None
        return replace(self, cap_name=_NEWER_CAP) if self.cap_name == _USUAL_CAP else replace(self, cap=None)

    def _with_cap_over(self, divisor: int) -> "RequestForm | None":
        if not self.cap or self.cap <= _LOWEST_CAP:
            return None
        return replace(self, cap=max(self.cap // divisor, _LOWEST_CAP))

    def _without(self, *extras: str) -> "RequestForm":
        return replace(self, extras=tuple(extra for extra in self.extras if extra not in extras))


def object_of(properties: dict[str, Any]) -> dict[str, Any]:
    """The schema of an object with just these properties, as strict servers want it."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
