import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import zsc
from zsc import testing
from zsc.parts.outputs import checked_passages
from zsc_plugins.standard.clauses import Clauses

WRAPPED = "The parcel that I ordered early last week has\nstill not come."


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The food was superb but the waiter was rude", ["The food was superb", "the waiter was rude"]),
        ("great screen, awful battery life", ["great screen", "awful battery life"]),
        ("Tasty but expensive", ["Tasty", "expensive"]),
        ("fast, cheap and friendly", ["fast, cheap and friendly"]),
        ("The fish and chips cost 1,200 yen", ["The fish and chips cost 1,200 yen"]),
        ("It was nothing but trouble", ["It was nothing but trouble"]),
        ("We saw Dr. Lee at St. Mary's", ["We saw Dr. Lee at St. Mary's"]),
        ("Mr. Lee was kind 😀. However, we waited. 😡", ["Mr. Lee was kind 😀.", "we waited. 😡"]),
        ("it boots fast . the fan is loud , keys stick .", ["it boots fast .", "the fan is loud", "keys stick ."]),
        ("- good pay\n- long hours\r\n2. no parking", ["good pay", "long hours", "no parking"]),
        (f"{WRAPPED}\n\nrefund me", [WRAPPED, "refund me"]),
        ("菜很好吃但是服务员很粗鲁。价格合理\uff0c环境安静", ["菜很好吃", "服务员很粗鲁。", "价格合理", "环境安静"]),
        ("料理は美味しかったが、店員は失礼だった。", ["料理は美味しかったが", "店員は失礼だった。"]),
        ("อาหารอร่อยมากแต่พนักงานหยาบคาย ราคาแพงมาก", ["อาหารอร่อยมาก", "พนักงานหยาบคาย", "ราคาแพงมาก"]),
        ("الطعام رائع ولكن النادل وقح، السعر مرتفع", ["الطعام رائع", "النادل وقح", "السعر مرتفع"]),
        ("खाना अच्छा था लेकिन वेटर बुरा था। दाम ठीक है", ["खाना अच्छा था", "वेटर बुरा था।", "दाम ठीक है"]),
        (" , but ", [", but"]),
        (" \n", []),
    ],
)
def test_a_text_is_cut_into_its_clauses(text, expected):
    [passages] = Clauses().split([text])

    assert [passage.text for passage in passages] == expected
    assert [text[passage.start : passage.end] for passage in passages] == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*" ,.;-\n\r\0\ud83d\x1c😀好ก", "but ", "and ", "Good food", "1. "])).map("".join))
def test_any_text_gives_passages_that_keep_the_contract(text):
    [passages] = checked_passages(Clauses().split([text]), [text])

    assert sum(passage.text.count("Good food") for passage in passages) == text.count("Good food")


@pytest.mark.parametrize(
    ("split", "fault"),
    [
        (lambda text: [], "no passage"),
        (lambda text: [text], "zsc.Passage"),
        (lambda text: [zsc.Passage(text.upper(), 0)], "letter for letter"),
        (lambda text: [zsc.Passage(text, 0)] * 2, "overlaps"),
    ],
)
def test_a_splitter_that_breaks_the_contract_is_told_how(split, fault):
    class Broken:
        def split(self, texts):
            return list(map(split, texts))

    with pytest.raises(AssertionError, match=fault):
        testing.check_splitter(Broken())
