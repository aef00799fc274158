from email.message import EmailMessage

import pytest

from zsc import ZscError
from zsc.files.source import ReadOptions


def mail(body, subject="Card", **how):
    made = EmailMessage()
    made["From"], made["Subject"] = "ann@example.com", subject
    made.set_content(body, **how)
    return made


@pytest.fixture
def text_of(file, grid, tmp_path):
    def read(content, name="a.eml", **options):
        file(name, bytes(content))
        [_, [_, text]] = grid(tmp_path, ReadOptions(**options))
        return text

    return read


@pytest.mark.parametrize("cte", ["base64", "quoted-printable", "8bit"])
@pytest.mark.parametrize(
    ("charset", "words"),
    [("utf-8", "Gebühr 👍"), ("iso-8859-1", "Gebühr"), ("koi8-r", "Плата"), ("iso-2022-jp", "料金"), ("gbk", "费用")],
)
def test_a_mail_is_its_subject_and_body_in_any_encoding(text_of, cte, charset, words):
    assert text_of(mail(words, words, charset=charset, cte=cte)) == f"Subject: {words}\n\n{words}"


@pytest.mark.parametrize("name", ["a.eml", "a.txt", "1772442000"])
def test_attachments_and_the_second_version_are_left_out(text_of, name, capsys):
    made = mail("It is lost.")
    made.add_alternative("<p>It is lost.</p>", subtype="html")
    made.add_attachment("Terms of delivery", filename="terms.txt")
    made.add_attachment(b"\xff" * 9, "image", "png", disposition="inline")

    assert text_of(made, name) == "Subject: Card\n\nIt is lost."
    assert "no attached files" in capsys.readouterr().err


def test_html_is_read_where_the_plain_version_is_empty(text_of):
    made = mail("")
    made.add_alternative("<p>It is\nlost.</p>", subtype="html")

    assert text_of(made) == "Subject: Card\n\n<p>It is lost.</p>"


def test_text_after_a_picture_is_read_and_an_attached_mail_is_a_quotation(text_of):
    made = mail("Before")
    made.add_attachment(b"\xff", "image", "png", disposition="inline")
    made.add_attachment("After", disposition="inline")
    made.add_attachment(mail("Inner", "Old", cte="base64"))

    assert text_of(made) == "Subject: Card\n\nBefore\n\nAfter\n\n> Subject: Old\n> Inner"


def test_a_file_that_is_no_mail_stays_whole(text_of):
    assert text_of(b"Problem: it is lost\n\nPlease help") == "Problem: it is lost\n\nPlease help"


def test_a_mail_without_a_charset_needs_its_encoding_named(text_of):
    raw = b"Subject: Fee\r\n\r\nGeb\xfchr\r\n"

    with pytest.raises(ZscError, match=r"a\.eml names no charset.*encoding='cp1252'"):
        text_of(raw)
    assert text_of(raw, encoding="cp1252") == "Subject: Fee\n\nGebühr"


def test_a_single_mail_is_one_text(file, grid):
    path = file("a.eml", bytes(mail("It is\nlost.", cte="base64")))

    assert grid(path) == [["file", "text"], ["a.eml", "Subject: Card\n\nIt is\nlost."]]


def test_a_mail_is_known_in_a_pipe_as_txt_and_after_a_blank_line(file, piped, grid):
    raw = bytes(mail("It is lost.", cte="base64"))

    for path in (piped(raw), file("a.txt", raw), file("a.eml", b"\r\n" + raw)):
        assert [row[-1] for row in grid(path)] == ["text", "Subject: Card\n\nIt is lost."]


@pytest.mark.parametrize(
    "lines", [["Subject: =?utf-8?q?Fee?=", "Subject: Card"], ["From: Ann", "Subject: Card", "", "It is lost."]]
)
def test_lines_that_only_resemble_a_mail_are_each_a_text(file, grid, lines):
    assert grid(file("a.txt", "\n".join(lines)))[1:] == [[line] for line in lines if line]
