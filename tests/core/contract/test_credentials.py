from dataclasses import dataclass

import pytest

from zsc import without_secrets


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        ("https://ann:p@ss@example.org/v", "https://example.org/v"),
        ("https://ann:a/b?c#d@example.org/v", "https://example.org/v"),
        ("https://ann:12/34@example.org/v", "https://example.org/v"),
        ("https://ann@example.org:two words@example.org/v", "https://example.org/v"),
        ("https://token@example.org/v", "https://example.org/v"),
        ("https://example.org/v?api_key=abc", "https://example.org/v"),
        ("https://example.org/v?X-Amz-Signature=abc&lang=fr&Token=abc", "https://example.org/v?lang=fr"),
        ("https://example.org/v?u=9f8e7d6c5b4a39281706", "https://example.org/v"),
        ("No answer from 'http://a:b/c@h/v?key=abc'. Ask ann@h.", "No answer from 'http://h/v'. Ask ann@h."),
    ],
)
def test_passwords_and_keys_are_taken_out_of_an_address(given, shown):
    assert without_secrets(given) == shown


@pytest.mark.parametrize(
    "text",
    [
        "https://example.org/get?id=1AbC2dEf3GhI4jKl5MnO&dl=1",
        "https://example.org:8080/vectors@2/v.txt",
        "http://[::1]:8080/vectors@2/v.txt",
        "Is https://example.org/v down? Ask ann@example.org for the key=value form.",
    ],
)
def test_an_address_without_secrets_stays_as_it_is(text):
    assert without_secrets(text) == text


def test_secrets_are_found_at_any_depth_and_the_original_stays():
    @dataclass(frozen=True)
    class Part:
        url: str
        api_key: str
        mask_token: str = "<mask>"

    part = Part("https://ann:hunter2@example.org", "sk-1234")

    assert without_secrets({"a": [part], "embedder.password": "hunter2", "size": 3}) == {
        "a": [Part("https://example.org", "")],
        "embedder.password": "",
        "size": 3,
    }
    assert part.api_key == "sk-1234"


def test_a_known_secret_goes_however_a_server_spells_it():
    said = r"Bad hunter/2, hunter%2F2, hunter\/2, Basic YW5uOmh1bnRlci8y, sk-1234 and 1."

    assert without_secrets(said, "https://ann:hunter%2F2@example.org?dl=1", "sk-1234") == (
        "Bad ..., ..., ..., Basic ..., ... and 1."
    )
