"""The parts that ask someone else: a chat model, or the person at the terminal."""

import zsc
from zsc_plugins.teachers.ask import Ask
from zsc_plugins.teachers.chat import Chat
from zsc_plugins.teachers.chat_words import ChatWords


@zsc.hookimpl
def zsc_teachers() -> dict[str, type]:
    return {"chat": Chat, "ask": Ask}


@zsc.hookimpl
def zsc_knowledge_sources() -> dict[str, type]:
    return {"chat-words": ChatWords}
