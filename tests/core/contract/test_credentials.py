import pytest

from zsc.contract.errors import without_credentials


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
    assert without_credentials(given) == shown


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
    assert without_credentials(text) == text
