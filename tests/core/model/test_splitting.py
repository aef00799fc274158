import pytest

from zsc.model.predicting.explanations import without
from zsc.model.splitting import pieces, words_in
from zsc.model.texts import normalised


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("パスワードの変更", ["パスワード", "の", "変更"]),
        ("カスタマーサポートに電話", ["カスタマーサポート", "に", "電話"]),
        ("忘记密码无法登录App", ["忘记", "密码", "无法", "登录", "App"]),
        (normalised("ชำระเงินล่าช้า"), ["ชำระ", "เงิน", "ล่าช้า"]),
        ("👍🏽 배송이, كَتَبَ ©", ["👍🏽", "배송이", "كَتَبَ"]),
    ],
)
def test_words_are_whole(text, words):
    assert words_in(text) == words


def test_the_pieces_make_up_the_text():
    text = " 😀𠮷田さん、can't  pay! "

    assert "".join(piece for piece, _ in pieces(text)) == text


def test_a_deleted_word_leaves_the_rest_as_the_model_reads_it():
    assert without(normalised("ชำระเงินล่าช้า"), {"ล่าช้า"}) == normalised("ชำระเงิน")
