"""What a failed request means, and what the user can do about it."""

import re
from dataclasses import dataclass, field
from typing import Any

import openai

import zsc
from zsc_plugins.teachers.client.endpoint import KEY_VARIABLE, Endpoint
from zsc_plugins.teachers.client.replies import TooLongError

# Servers agree on few codes, so their words must tell.
_TOO_LONG = re.compile(r"context.(length|size|window)|too (long|large)|too many tokens|maximum.{0,30}tokens", re.I)
_FILTERED = re.compile(r"content.(filter|policy|management)|inappropriate content", re.I)
_UNKNOWN_MODEL = re.compile(r"model.{0,120}(not.found|not.exist)|(unknown|invalid|no such|valid) model", re.I)
_WRONG_KEY = re.compile(r"api.?key", re.I)


@dataclass(frozen=True)
class Refusal:
    """A response with a status that is no success."""

    status: int
    said: str = field(repr=False)
    headers: Any = field(repr=False)

    @classmethod
    def of(cls, error: openai.APIStatusError) -> "Refusal":
        return cls(error.status_code, words_in(error.body), error.response.headers)

    @property
    def may_concern_the_form(self) -> bool:
        return self.status in (400, 422, 500, 501)

    @property
    def is_filtered(self) -> bool:
        return self.status == 400 and bool(_FILTERED.search(self.said))

    @property
    def is_unexplained(self) -> bool:
        known = any(cause.search(self.said) for cause in (_TOO_LONG, _FILTERED, _UNKNOWN_MODEL, _WRONG_KEY))
        return self.status in (400, 422, 501) and not known

    def as_error(self, endpoint: Endpoint, model: str) -> zsc.ZscError:
        server = f"The chat server at {endpoint}"
        said = f"status {self.status}" + (f", {endpoint.quoted(self.said)}" if self.said.strip() else "")
        if self.status in (401, 403) or (self.status == 400 and _WRONG_KEY.search(self.said)):
            # Such a message often holds the key's first and last characters.
            said = said if self.status == 403 and not _WRONG_KEY.search(self.said) else f"status {self.status}"
            if endpoint.credential:
                return zsc.ZscError(f"{server} refused {endpoint.credential} ({said}). Check it, and what it may use.")
            variable = endpoint.key_variable or KEY_VARIABLE
            return zsc.ZscError(f"{server} wants a key ({said}). Put it in the environment variable {variable}.")
        if 300 <= self.status < 400:
            target = endpoint.quoted(self.headers.get("location", "").partition("?")[0])
            return zsc.ZscError(
                f"{server} redirects to {target}, and zsc sends only to the address that you name. "
                "If you trust the new one, give it as chat.url."
            )
        if self.status == 413 or (self.may_concern_the_form and _TOO_LONG.search(self.said)):
            return TooLongError(f"{server} finds even the smallest request too long ({said}).")
        if _UNKNOWN_MODEL.search(self.said):
            return zsc.ZscError(f"{server} has no model {model!r} ({said}). Give one of its models as chat.model.")
        if self.status in (404, 405):
            return zsc.ZscError(
                f"{server} does not know the request ({said}). "
                "Check chat.model, and that chat.url is the base address, which usually ends in /v1."
            )
        if self.status == 429 or self.status >= 500:
            wait = self.headers.get("retry-after")
            asked = f" Its Retry-After is {endpoint.quoted(wait)}, and zsc waits 120 seconds at most." if wait else ""
            state = "is limiting your requests" if self.status == 429 else "is failing"
            return zsc.ZscError(f"{server} {state} ({said}).{asked} Try again later, or raise chat.retries.")
        return zsc.ZscError(f"{server} refused the request ({said}). Check chat.url and chat.model.")


def no_response(error: BaseException, endpoint: Endpoint, timeout: float) -> zsc.ZscError:
    causes = [error]
    while cause := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(cause)
    connecting = any(type(cause).__name__ == "ConnectTimeout" for cause in causes)
    if isinstance(error, openai.APITimeoutError) and not connecting:
        return zsc.ZscError(
            f"The chat server at {endpoint} gave no reply within {timeout:g} seconds. "
            "If the model is just slow, raise chat.timeout."
        )
    reason = endpoint.without_secrets(getattr(causes[-1], "strerror", None) or str(causes[-1])).rstrip(".")
    return zsc.ZscError(
        f"Cannot reach the chat server at {endpoint}: {reason}. Check that it is running, and that chat.url is right."
    )


def words_in(body: Any) -> str:
    """The message in an error's body, which servers nest in several ways."""
    match body:
        case {"error": inner} | {"message": inner} | {"detail": inner} | [inner] if inner:
            return words_in(inner)
    return "" if body is None else str(body)
