"""What a failed request means, how long to wait after it, and what the user can do about it."""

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
            return max(asked, backoff(0))
        # Most limits are counted by the minute, which the third wait outlasts.
        return min(8**tries, 60) if self.status == 429 else backoff(tries)

    def reason(self, endpoint: Endpoint) -> str:
        # A message about the key often holds its first and last characters.
        if not self.said.strip() or self._blames_the_key():
            return f"status {self.status}"
        return f"status {self.status}, {endpoint.quoted(self.said)}"

    def explained(self, endpoint: Endpoint, model: str) -> str:
        """What the server does, and the fix, for a refusal that none of the user's texts can have caused."""
        reason, variable = self.reason(endpoint), f"the environment variable {endpoint.key_variable or KEY_VARIABLE}"
        check_address = "that chat.url is the base address, which usually ends in /v1"
        check_filter = "that no filter blocks the labels"
        if self._blames_the_key() and endpoint.credential:
            return f"refused {endpoint.credential} ({reason}). Check it, and what it may use."
        if self._blames_the_key():
            return f"wants a key ({reason}). Put it in {variable}."
        if self.status == 403:
            key = endpoint.credential or f"a request without a key in {variable}"
            return f"refused {key} ({reason}). Check the key, what it may use, and {check_filter}."
        if self.status < 300:
            said = endpoint.quoted(self.said)
            return f"sent {said}, which is no chat reply. Check {check_address}, and {check_filter}."
        if self.status < 400:
            target = endpoint.quoted(self.headers.get("location", "").partition("?")[0])
            return (
                f"redirects to {target}, and zsc sends only to the address that you name. "
                "If you trust the new one, give it as chat.url."
            )
        if self._is_quota_spent():
            return f"says that your quota is used up ({reason}). Add credit, raise the quota or wait for it to renew."
        if self.status == 429 or self.status >= 500:
            state = "is limiting your requests" if self.status == 429 else "is failing"
            if (asked := self._delay_asked() or 0) <= LONGEST_WAIT:
                return f"{state} ({reason}). Try again later, or raise chat.retries."
            wait = f"It asks for a wait of {asked:,.0f} seconds, and zsc waits {LONGEST_WAIT} at most"
            return f"{state} ({reason}). {wait}. Try again then."
        if _UNKNOWN_MODEL.search(self.said):
            return f"has no model {model!r} ({reason}). Give one of its models as chat.model."
        if self.status in (404, 405):
            return f"does not know the request ({reason}). Check chat.model, and {check_address}."
        return (
            f"refused even a request with none of your texts ({reason}). "
            f"Check chat.url and chat.model. If the request is too long, {SHORTEN_THE_LABELS}."
        )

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


def backoff(tries: int) -> float:
    return min(2 << tries, 32) / 4
