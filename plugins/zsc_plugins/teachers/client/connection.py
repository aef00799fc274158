"""Requests to an OpenAI-compatible server."""

import json
from collections import Counter
from contextlib import suppress
from typing import Any

import openai

import zsc
from zsc_plugins.teachers.client.endpoint import Endpoint
from zsc_plugins.teachers.client.failures import Refusal, no_response, words_in
from zsc_plugins.teachers.client.replies import Reply, reply_in
from zsc_plugins.teachers.client.request import RequestForm

_SECONDS_TO_CONNECT = 10
_SECONDS_WORTH_A_NOTICE = 5


class _Client(openai.OpenAI):
    @property
    def default_headers(self) -> dict[str, Any]:
        """The library would add those of the OPENAI_ variables, which are meant for one provider alone."""
        return {"Accept": "application/json", "Content-Type": "application/json", "User-Agent": "zsc"}


class Connection:
    """Says what it sends before its first request, and what that took when it is closed."""

    def __init__(
        self, endpoint: Endpoint, model: str, what: str, timeout: float, retries: int, max_tokens: int | None
    ) -> None:
        self.endpoint, self.model = endpoint, model
        self._what, self._timeout = what, timeout
        self._form = RequestForm(model, max_tokens)
        self._used: Counter[str] = Counter()
        self._client = _Client(
            base_url=endpoint.base,
            # Each request names its own, or none. Without one here, the library would read OPENAI_API_KEY.
            api_key="unused",
            default_query=endpoint.query,
            timeout=openai.Timeout(timeout, connect=min(timeout, _SECONDS_TO_CONNECT)),
            max_retries=retries,
            on_retry=self._before_retry,
            http_client=openai.DefaultHttpxClient(
                follow_redirects=False,
                # What is meant for this machine must not leave it through a proxy.
                mounts={f"all://{endpoint.host}": None} if endpoint.is_local else None,
            ),
        )

    def ask(self, instructions: str, data: Any, schema: dict[str, Any]) -> Reply:
        """The data goes as JSON, in a message of its own, so that nothing in it can pass for an instruction."""
        if not self._used["requests"]:
            self._announce()
        while True:
            outcome = self._send(self._form.body(instructions, json.dumps(data, ensure_ascii=False), schema))
            if isinstance(outcome, Reply):
                for refused in self._form.news():
                    zsc.notice(f"The chat server does not take {refused}.")
                return outcome
            # Raised here, outside any `except`, since the library's errors hold the key and whatever echoes it.
            if isinstance(outcome, zsc.ZscError):
                raise outcome
            if outcome.is_filtered:
                return Reply(outcome.said)
            named = outcome.may_concern_the_form and self._form.drop_named(outcome.said)
            if not (named or (outcome.is_unexplained and self._form.drop_likeliest())):
                raise outcome.as_error(self.endpoint, self.model)

    def close(self) -> None:
        self._client.close()
        if not (requests := self._used["requests"]):
            return
        sent, written = self._used["prompt_tokens"], self._used["completion_tokens"]
        tokens = f"{sent + written:,} tokens ({sent:,} in, {written:,} out)"
        if self._used["uncounted"]:
            tokens = f"at least {tokens}" if sent + written else "tokens that the server did not count"
        zsc.notice(
            f"Made {requests:,} request{'s' * (requests > 1)} to {self.endpoint.host}, and used {tokens}.", always=True
        )

    def _announce(self) -> None:
        endpoint = self.endpoint
        how = ", on this machine" if endpoint.is_local else "" if endpoint.is_encrypted else ", unencrypted"
        how += f", with {endpoint.credential}" if endpoint.credential else ""
        zsc.notice(f"Asking the model {self.model!r} at {endpoint}{how}. It is sent {self._what}.", always=True)

    def _send(self, body: dict[str, Any]) -> Reply | Refusal | zsc.ZscError:
        self._used["requests"] += 1
        headers = {"Authorization": self.endpoint.authorization or openai.omit}
        try:
            response = self._client.chat.completions.with_raw_response.create(**body, extra_headers=headers)
        except openai.APIStatusError as error:
            return Refusal.of(error)
        except openai.APIError as error:
            return no_response(error, self.endpoint, self._timeout)

        content: Any = response.http_response.text
        with suppress(ValueError, RecursionError):
            content = json.loads(content)
        if (reply := reply_in(content)) is None:
            return zsc.ZscError(
                f"The server at {self.endpoint} sent {self.endpoint.quoted(words_in(content))}, which is no chat "
                "reply. Check that chat.url is the base address, which usually ends in /v1."
            )
        match content:
            case {"usage": {"prompt_tokens": int(sent), "completion_tokens": int(written)}}:
                self._used.update(prompt_tokens=sent, completion_tokens=written)
            case _:
                self._used["uncounted"] += 1
        return reply

    def _before_retry(self, retry: openai.RetryEvent) -> None:
        self._used["requests"] += 1
        if retry.reason == "timeout":
            zsc.notice("The chat server did not reply in time. Trying again.")
        elif retry.planned_delay >= _SECONDS_WORTH_A_NOTICE:
            zsc.notice(f"The chat server is busy. Trying again in {retry.planned_delay:.0f} seconds.")
