"""What a failed request means, how long to wait after it, and what the user can do about it."""

import os
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from email.utils import parsedate_to_datetime

import zsc
from zsc_plugins.teachers.client.endpoint import KEY_VARIABLE, Endpoint

LONGEST_WAIT = 120
SHORTEN_THE_LABELS = "give the model a larger context, or shorten the labels' descriptions"

# These only choose the words of an error, or spare useless tries. No text is set aside because of them.
_UNKNOWN_MODEL = re.compile(r"model.{0,120}(not.found|not.exist)|(unknown|invalid|no such|valid) model", re.I)
_WRONG_KEY = re.compile(r"api.?key", re.I)
_QUOTA_SPENT = re.compile(r"insufficient|per-?day", re.I)

_DELAY = re.compile(r"(?:retry|again)\D{0,20}((?:\d+(?:\.\d+)? ?(?:ms|[hms]))+)", re.I)
_SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}


class RefusedError(zsc.ZscError):
    """The server works, but not on this request. The message is only the reason."""


@dataclass(frozen=True)
class NoResponse:
    message: str
    is_slow: bool = False

    @classmethod
    def too_slow(cls, endpoint: Endpoint, timeout: float) -> "NoResponse":
        cause = f"The chat server at {endpoint} gave no reply within {timeout:g} seconds."
        return cls(f"{cause} If the model is just slow, raise chat.timeout.", is_slow=True)

    @classmethod
    def unreachable(cls, endpoint: Endpoint, error: BaseException) -> "NoResponse":
        reason = zsc.without_secrets(_root_cause(error), *endpoint.secrets).rstrip(".")
        cause = f"Cannot reach the chat server at {endpoint}: {reason}."
        return cls(f"{cause} Check that it is running, and that chat.url is right.")

    def seconds_to_wait(self, tries: int) -> float:
        return _backoff(tries)


@dataclass(frozen=True)
class Refusal:
    """A response that holds no reply. `said` is the message in its `body`."""

    status: int
    said: str = field(repr=False)
    body: str = field(repr=False)
    headers: Mapping[str, str] = field(repr=False)

    @property
    def holds_for_any_request(self) -> bool:
        """Whether the status is about the address, the account or the server's load."""
        return 300 <= self.status < 400 or self.status in (401, 402, 404, 405, 407, 429, 503)

    @property
    def may_concern_the_form(self) -> bool:
        return self.status in (400, 413, 422, 500, 501)

    @property
    def is_unexplained(self) -> bool:
        known = _UNKNOWN_MODEL.search(self.said) or _WRONG_KEY.search(self.said)
        return self.may_concern_the_form and self.status != 500 and not known

    def seconds_to_wait(self, tries: int) -> float | None:
        """None if waiting will not help."""
        if self._is_quota_spent() or not (self.status in (408, 409, 429) or self.status >= 500):
            return None
        if (asked := self._delay_asked()) is not None:
            return max(asked, _backoff(0))
        # Most limits are counted by the minute, which the third wait outlasts.
        return min(8**tries, 60) if self.status == 429 else _backoff(tries)

    def reason(self, endpoint: Endpoint) -> str:
        # A message about the key often holds its first and last characters.
        if not self.said.strip() or self._blames_the_key():
            return f"status {self.status}"
        return f"status {self.status}, {endpoint.quoted(self.said)}"

    def as_error(self, endpoint: Endpoint, model: str) -> zsc.ZscError:
        """For a refusal that none of the user's texts can have caused."""
        server, reason = f"The chat server at {endpoint}", self.reason(endpoint)
        variable = f"the environment variable {endpoint.key_variable or KEY_VARIABLE}"
        if self._blames_the_key() and endpoint.credential:
            message = f"refused {endpoint.credential} ({reason}). Check it, and what it may use."
        elif self._blames_the_key():
            message = f"wants a key ({reason}). Put it in {variable}."
        elif self.status == 403:
            key = endpoint.credential or f"a request without a key in {variable}"
            message = f"refused {key} ({reason}). Check the key, what it may use, and that no filter blocks the labels."
        elif self.status < 300:
            message = (
                f"sent {endpoint.quoted(self.said)}, which is no chat reply. Check that chat.url is the base address, "
                "which usually ends in /v1, and that no filter blocks the labels."
            )
        elif self.status < 400:
            target = endpoint.quoted(self.headers.get("location", "").partition("?")[0])
            message = (
                f"redirects to {target}, and zsc sends only to the address that you name. "
                "If you trust the new one, give it as chat.url."
            )
        elif self._is_quota_spent():
            message = (
                f"says that your quota is used up ({reason}). Add credit, raise the quota or wait for it to renew."
            )
        elif self.status == 429 or self.status >= 500:
            state = "is limiting your requests" if self.status == 429 else "is failing"
            advice = "Try again later, or raise chat.retries."
            if (asked := self._delay_asked() or 0) > LONGEST_WAIT:
                advice = (
                    f"It asks for a wait of {asked:,.0f} seconds, and zsc waits {LONGEST_WAIT} at most. Try again then."
                )
            message = f"{state} ({reason}). {advice}"
        elif _UNKNOWN_MODEL.search(self.said):
            message = f"has no model {model!r} ({reason}). Give one of its models as chat.model."
        elif self.status in (404, 405):
            message = (
                f"does not know the request ({reason}). "
                "Check chat.model, and that chat.url is the base address, which usually ends in /v1."
            )
        else:
            message = (
                f"refused even a request with none of your texts ({reason}). "
                f"Check chat.url and chat.model. If the request is too long, {SHORTEN_THE_LABELS}."
            )
        return zsc.ZscError(f"{server} {message}")

    def _blames_the_key(self) -> bool:
        return self.status == 401 or (self.status in (400, 403) and bool(_WRONG_KEY.search(self.said)))

    def _is_quota_spent(self) -> bool:
        return self.status == 402 or (self.status == 429 and bool(_QUOTA_SPENT.search(self.body)))

    def _delay_asked(self) -> float | None:
        """In the header it is seconds or a date, and in the body a duration such as 1m20.5s."""
        header = self.headers.get("retry-after", "")
        if re.fullmatch(r"\d+(\.\d+)?", header):
            return float(header)
        with suppress(ValueError):
            return parsedate_to_datetime(header).timestamp() - time.time()
        if delay := _DELAY.search(self.body):
            pieces = re.findall(r"([\d.]+) ?([a-z]+)", delay[1].lower())
            return sum(float(amount) * _SECONDS_IN[unit] for amount, unit in pieces)
        return None


def _backoff(tries: int) -> float:
    return min(2 << tries, 32) / 4


def _root_cause(error: BaseException) -> str:
    """Such as "Connection refused", which the libraries bury under several other errors."""
    if isinstance(error, ConnectionError) and error.errno:
        return os.strerror(error.errno)
    inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error.__context__
    return (_root_cause(inner) if isinstance(inner, Exception) else "") or str(error) or type(error).__name__
