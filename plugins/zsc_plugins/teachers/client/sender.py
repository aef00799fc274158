"""Sending a request until its failure no longer looks like one that passes. Every wait ends when the user cancels."""

import json
import math
import re
import time
from collections import Counter
from concurrent.futures import Future, wait
from functools import cache
from typing import Any

import zsc
from zsc_plugins.teachers.client.endpoint import Endpoint
from zsc_plugins.teachers.client.failures import LONGEST_WAIT, Refusal, backoff
from zsc_plugins.teachers.client.replies import Reply, outcome_of

_FORWARDED_MODEL = re.compile(r"[:-]cloud$", re.IGNORECASE)
_WAITING = "Waiting for the chat model"
_SECONDS_TO_CONNECT = 10
_SECONDS_WORTH_A_NOTICE = 5
# The page cancels by raising from a bar, so the bar is touched this often.
_GLANCE_SECONDS = 0.1


class Sender:
    """Says `what` it sends before its first request, and what that took when it is closed."""

    def __init__(self, endpoint: Endpoint, model: str, what: str, timeout: float, retries: int) -> None:
        self.endpoint, self.model, self._what = endpoint, model, what
        self._timeout, self._retries = timeout, retries
        self._requests = 0
        self._tokens: Counter[str] = Counter()

    def send(self, body: dict[str, Any]) -> Reply | Refusal:
        """A reply, or a refusal that another request might not get. Any other failure is an error."""
        if not self._requests:
            self._announce()
        tries = 0
        while not isinstance(outcome := self._send_once(body), Reply):
            seconds = outcome.seconds_to_wait(tries) if isinstance(outcome, Refusal) else backoff(tries)
            if seconds is None or seconds > LONGEST_WAIT or tries == self._retries:
                break
            if isinstance(outcome, TimeoutError):
                zsc.notice("The chat server did not reply in time. Trying again.")
            elif seconds >= _SECONDS_WORTH_A_NOTICE:
                zsc.notice(f"The chat server is busy. Trying again in {seconds:.0f} seconds.")
            pause(seconds)
            tries += 1
        if isinstance(outcome, Reply):
            self._tokens.update({"in": outcome.read, "out": outcome.written, "uncounted": not outcome.read})
        elif isinstance(outcome, Exception) or outcome.holds_for_any_request:
            raise self.error_for(outcome)
        return outcome

    def error_for(self, failure: Refusal | Exception) -> zsc.ZscError:
        if isinstance(failure, Refusal):
            return zsc.ZscError(f"The chat server at {self.endpoint} {failure.explained(self.endpoint, self.model)}")
        if isinstance(failure, TimeoutError):
            return zsc.ZscError(
                f"The chat server at {self.endpoint} gave no reply within {self._timeout:g} seconds. "
                "If the model is just slow, raise chat.timeout."
            )
        return zsc.ZscError(
            f"Cannot reach the chat server at {self.endpoint}: {self.endpoint.cause_of(failure)}. "
            "Check that it is running, and that chat.url is right."
        )

    def close(self) -> None:
        sent, written = self._tokens["in"], self._tokens["out"]
        tokens = f"{sent + written:,} tokens ({sent:,} in, {written:,} out)"
        if self._tokens["uncounted"]:
            tokens = f"at least {tokens}" if sent + written else "tokens that the server did not count"
        if self._requests:
            requests = f"{self._requests:,} request{'s' * (self._requests > 1)}"
            zsc.notice(f"Made {requests} to {self.endpoint.host}, and used {tokens}.", always=True)

    def _announce(self) -> None:
        """A local address does not show where the model runs, so nothing is promised about that."""
        endpoint = self.endpoint
        how = "" if endpoint.is_local or endpoint.parts.scheme == "https" else ", unencrypted"
        how += f", with {endpoint.credential}" if endpoint.credential else ""
        message = f"Asking the model {self.model!r} at {endpoint}{how}. It is sent {self._what}."
        if _FORWARDED_MODEL.search(self.model.strip()):
            message += " Ollama forwards all of that to ollama.com, since the model's name marks it as a cloud model."
        zsc.notice(message, always=True)

    def _send_once(self, body: dict[str, Any]) -> Reply | Refusal | Exception:
        """Any exception in this thread, such as Ctrl-C, drops the connection, so the server can stop its work too."""
        from anyio.from_thread import start_blocking_portal

        self._requests += 1
        with zsc.progress(_WAITING, None) as advance, start_blocking_portal() as portal:
            outcome: Future[Reply | Refusal | Exception] = portal.start_task_soon(self._post, self._client(), body)
            while not wait([outcome], _GLANCE_SECONDS).done:
                advance(0)
            return outcome.result()

    async def _post(self, client: Any, body: dict[str, Any]) -> Reply | Refusal | Exception:
        import anyio
        import httpx2

        content = json.dumps({"model": self.model, **body}, ensure_ascii=False).encode(errors="replace")
        try:
            async with client:
                # One limit for the whole reply, since some servers send blanks to keep the connection alive.
                with anyio.fail_after(self._timeout):
                    response = await client.post(f"{self.endpoint.base}/chat/completions", content=content)
        except (httpx2.HTTPError, OSError) as error:
            return error
        return outcome_of(response.status_code, response.text, response.headers)

    def _client(self) -> Any:
        import httpx2

        try:
            return httpx2.AsyncClient(
                headers=self.endpoint.headers,
                params=self.endpoint.query,
                verify=_ssl_context(),
                timeout=httpx2.Timeout(None, connect=min(self._timeout / 2, _SECONDS_TO_CONNECT)),
                # A client that is given a transport reads no proxy.
                transport=httpx2.AsyncHTTPTransport(verify=_ssl_context()) if self.endpoint.is_local else None,
            )
        except (ImportError, ValueError, httpx2.InvalidURL) as error:
            reason = str(error).rstrip(".")
        raise zsc.ZscError(
            f"The proxy in ALL_PROXY, HTTPS_PROXY or HTTP_PROXY cannot be used: {reason}. Correct it, or unset it."
        )


def pause(seconds: float) -> None:
    glances = math.ceil(seconds / _GLANCE_SECONDS)
    with zsc.progress(_WAITING, None) as advance:
        for _ in range(glances):
            time.sleep(seconds / glances)
            advance(0)


@cache
def _ssl_context() -> Any:
    """Reading the certificates is too slow to repeat for each request."""
    import httpx2

    return httpx2.create_ssl_context()
