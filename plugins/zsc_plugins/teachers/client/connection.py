"""Asking an OpenAI-compatible server, and finding out whether a refusal is due to what was asked."""

from dataclasses import replace
from functools import partial

import zsc
from zsc_plugins.teachers.client.context import Context
from zsc_plugins.teachers.client.failures import SHORTEN_THE_LABELS, Refusal, RefusedError
from zsc_plugins.teachers.client.replies import Reply
from zsc_plugins.teachers.client.request import Prompt, RequestForm
from zsc_plugins.teachers.client.sender import Sender

_CAP_FOR_FILLER = 16


class Connection:
    def __init__(self, sender: Sender, max_tokens: int | None) -> None:
        self._sender, self.endpoint, self.model = sender, sender.endpoint, sender.model
        self._form = RequestForm(max_tokens)
        self._context = Context()
        self._has_replied = False

    def ask(self, prompt: Prompt, blank: Prompt, smallest: bool) -> Reply:
        """The reply to the whole prompt. It raises `RefusedError` if a prompt with other data may still get one.

        `blank` is the prompt without the user's data. What fails on that as well is an ordinary error. It is tried
        before a prompt that is the `smallest` is given up, and whenever the server itself is in doubt.
        """
        is_new, form = not self._has_replied, self._form
        outcome = self._attempt(prompt, form)
        if isinstance(outcome, Refusal) and (smallest or is_new or outcome.status >= 500):
            self._require_reply(blank)
            # The cause may have gone meanwhile.
            if self._form != form or (smallest and outcome.status >= 500):
                outcome = self._attempt(prompt, self._form)
        if isinstance(outcome, Refusal):
            raise RefusedError(outcome.reason(self.endpoint))
        if self._was_cut(prompt, outcome, blank):
            if smallest or is_new:
                self._require_reply(blank)
            raise RefusedError(f"it read only {outcome.read:,} tokens of the request")
        return outcome

    def _attempt(self, prompt: Prompt, form: RequestForm) -> Reply | Refusal:
        """A changed form is kept only if it gets a reply, since a refusal can name something by chance."""
        while isinstance(outcome := self._sender.send(form.body(prompt)), Refusal):
            if not (mended := outcome.may_concern_the_form and form.mended(outcome.said)):
                return outcome
            form = mended
        for lacking in form.lacks(self._form):
            zsc.notice(f"The chat server does not take {lacking}.")
        self._form, self._has_replied = form, True
        return outcome

    def _require_reply(self, blank: Prompt) -> None:
        guesses = self._form.guesses()
        outcome = self._attempt(blank, self._form)
        while isinstance(outcome, Refusal) and outcome.is_unexplained and guesses:
            outcome = self._attempt(blank, guesses.pop(0))
        if isinstance(outcome, Refusal):
            raise self._sender.error_for(outcome)
        if self._was_cut(blank, outcome, blank):
            raise zsc.ZscError(
                f"The chat server at {self.endpoint} read only {outcome.read:,} tokens of a request that holds little "
                f"but the labels, so its context is too small. To mend that, {SHORTEN_THE_LABELS}. "
                "In Ollama, the variable OLLAMA_CONTEXT_LENGTH sets the context."
            )

    def _was_cut(self, prompt: Prompt, reply: Reply, blank: Prompt) -> bool:
        return self._context.has_cut(prompt.instructions + prompt.message, reply.read, partial(self._count_for, blank))

    def _count_for(self, blank: Prompt, tokens: int) -> int:
        filler = "word " * (tokens - len(blank.instructions.split()))
        form = replace(self._form, cap=self._form.cap and _CAP_FOR_FILLER)
        outcome = self._sender.send(form.body(blank._replace(instructions=f"{filler}\n{blank.instructions}")))
        if isinstance(outcome, Reply):
            return outcome.read
        # A server that refuses a long prompt cuts none, but one that has just broken down shows nothing.
        if outcome.status >= 500 and isinstance(self._attempt(blank, self._form), Refusal):
            raise self._sender.error_for(outcome)
        return 0
