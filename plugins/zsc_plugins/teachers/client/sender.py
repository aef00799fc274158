"""Sending a request until its failure no longer looks like one that passes, and counting what that takes."""

from collections import Counter
from typing import Any

import zsc
from zsc_plugins.teachers.client.endpoint import Endpoint
from zsc_plugins.teachers.client.failures import LONGEST_WAIT, NoResponse, Refusal
from zsc_plugins.teachers.client.replies import Reply
from zsc_plugins.teachers.client.responses import outcome_of
from zsc_plugins.teachers.client.transport import pause, post

_SECONDS_WORTH_A_NOTICE = 5


class Sender:
    def __init__(self, endpoint: Endpoint, timeout: float, retries: int) -> None:
        self._endpoint, self._timeout, self._retries = endpoint, timeout, retries
        self.requests = 0
        self._tokens: Counter[str] = Counter()

    def send(self, body: dict[str, Any]) -> Reply | Refusal:
        """A reply, or a refusal that another request might not get. Any other failure is an error."""
        tries = 0
        while not isinstance(outcome := self._send_once(body), Reply):
            seconds = outcome.seconds_to_wait(tries)
            if seconds is None or seconds > LONGEST_WAIT or tries == self._retries:
                break
            if isinstance(outcome, NoResponse) and outcome.is_slow:
                zsc.notice("The chat server did not reply in time. Trying again.")
            elif seconds >= _SECONDS_WORTH_A_NOTICE:
                zsc.notice(f"The chat server is busy. Trying again in {seconds:.0f} seconds.")
            pause(seconds)
            tries += 1
        if isinstance(outcome, NoResponse):
            raise zsc.ZscError(outcome.message)
        if isinstance(outcome, Refusal) and outcome.holds_for_any_request:
            raise outcome.as_error(self._endpoint, body["model"])
        return outcome

    def bill(self) -> str:
        sent, written = self._tokens["in"], self._tokens["out"]
        tokens = f"{sent + written:,} tokens ({sent:,} in, {written:,} out)"
        if self._tokens["uncounted"]:
            tokens = f"at least {tokens}" if sent + written else "tokens that the server did not count"
        return f"Made {self.requests:,} request{'s' * (self.requests > 1)} to {self._endpoint.host}, and used {tokens}."

    def _send_once(self, body: dict[str, Any]) -> Reply | Refusal | NoResponse:
        self.requests += 1
        response = post(self._endpoint, body, self._timeout)
        if isinstance(response, NoResponse):
            return response
        outcome = outcome_of(response.status_code, response.text, response.headers)
        if isinstance(outcome, Reply):
            self._tokens.update({"in": outcome.read, "out": outcome.written, "uncounted": not outcome.read})
        return outcome
