"""The body of a request, less whatever the server has refused."""

import re
from typing import Any

# What a request can do without: how a refusal names it, and what the user is told.
_EXTRAS = {
    "temperature": (r"temperature", "a temperature of 0, so its answers may vary from run to run"),
    "max_tokens": (r"max_(new_)?tokens|in the completion", "chat.max_tokens, so it decides the length of a reply"),
    "system": (r"system.{0,20}(role|message)|role.{0,60}system", "a system message, so all goes in one message"),
    "json_schema": (r"response_format|schema|grammar", "a schema for the reply, so zsc only asks for JSON"),
    "json_object": (r"response_format|json.(object|mode)", "JSON mode, so zsc asks for JSON in words"),
}


class RequestForm:
    """Servers differ in what they take. This starts with everything, and learns from each refusal."""

    def __init__(self, model: str, max_tokens: int | None) -> None:
        self._model, self._max_tokens = model, max_tokens
        self._extras = [extra for extra in _EXTRAS if extra != "max_tokens" or max_tokens]
        self._untold: list[str] = []

    def body(self, instructions: str, data: str, schema: dict[str, Any]) -> dict[str, Any]:
        messages = [{"role": "system", "content": instructions}, {"role": "user", "content": data}]
        if "system" not in self._extras:
            messages = [{"role": "user", "content": f"{instructions}\n\n{data}"}]
        body: dict[str, Any] = {"model": self._model, "messages": messages}
        if "temperature" in self._extras:
            body["temperature"] = 0
        if "max_tokens" in self._extras:
            body["max_tokens"] = self._max_tokens
        if "json_schema" in self._extras:
            described = {"name": "reply", "strict": True, "schema": schema}
            body["response_format"] = {"type": "json_schema", "json_schema": described}
        elif "json_object" in self._extras:
            body["response_format"] = {"type": "json_object"}
        return body

    def drop_named(self, refusal: str) -> bool:
        """Leave out what the refusal names. False if it names nothing that is still sent."""
        return self._drop([extra for extra in self._extras if re.search(_EXTRAS[extra][0], refusal, re.IGNORECASE)])

    def drop_likeliest(self) -> bool:
        """For a refusal that gives no cause: the reply's format is what servers most often lack."""
        return self._drop([extra for extra in self._extras if extra.startswith("json_")])

    def news(self) -> list[str]:
        """What has been left out since the last call."""
        untold, self._untold = self._untold, []
        return untold

    def _drop(self, extras: list[str]) -> bool:
        if extras:
            self._extras.remove(extras[0])
            self._untold.append(_EXTRAS[extras[0]][1])
        return bool(extras)


def object_of(properties: dict[str, Any]) -> dict[str, Any]:
    """The schema of an object with just these properties, as strict servers want it."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
