import pytest

import zsc
from zsc_knowledge.wordlist import WordList


def word_list(tmp_path, content):
    path = tmp_path / "words.txt"
    path.write_bytes(content)
    return WordList(path)


def test_a_name_gives_the_rest_of_its_line_up_to_the_limit(tmp_path):
    source = word_list(tmp_path, b"sports,goal,tennis,club\nbusiness,stock\n")

    assert source.related(["sports", "goal", "weather"], 2) == {
        "sports": [zsc.Word("goal", 1.0, "wordlist"), zsc.Word("tennis", 1.0, "wordlist")]
    }


def test_the_file_is_read_however_it_was_saved(tmp_path):
    text = (
        '\ufeff Real_Estate , Flat ,, "rent, monthly",flat,real estate\r\n\r\n,,\r\nreal estate,"café\r\nart,oil_paint'
    )

    found = word_list(tmp_path, text.encode()).related(["REAL estate", "Art"], 10)

    assert {term: [word.text for word in words] for term, words in found.items()} == {
        "REAL estate": ["Flat", "rent, monthly", "café"],
        "Art": ["oil paint"],
    }


def test_a_label_is_found_by_the_words_that_are_read_from_it(tmp_path):
    source = word_list(tmp_path, b"Sci/Tech,laser\nbillingIssue,fee\nHelp > Log-in,password\nC++,template\nC,pointer")

    found = source.related(["sci tech", "billing issue", "Help Log in", "c++", "c"], 5)

    assert [word.text for (word,) in found.values()] == ["laser", "fee", "password", "template", "pointer"]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "gives no class any words"), (b"sports;goal\n", "separated by commas"), (b"caf\xe9,milk", "UTF-8")],
)
def test_an_unusable_file_is_explained(tmp_path, content, message):
    with pytest.raises(zsc.ZscError, match=message):
        word_list(tmp_path, content).related(["sports"], 5)


def test_check_asks_for_an_existing_file(tmp_path):
    with pytest.raises(zsc.ZscError, match=r"Set wordlist\.path"):
        WordList().check()
    with pytest.raises(zsc.ZscError, match=r"absent\.txt, which is not a file"):
        WordList(tmp_path / "absent.txt").check()


@pytest.mark.parametrize(("name", "classes"), [("agnewstitle", 4), ("newstitle", 7), ("snippets", 8)])
def test_the_published_lists_are_read_whole(shared, name, classes):
    path = shared / f"knowledge/expected/plst-{name}.txt"
    rows = [line.split(",") for line in path.read_text(encoding="utf-8").splitlines() if line]

    found = WordList(path).related([row[0] for row in rows], 1000)

    assert len(found) == classes
    for row in rows:
        assert {word.text for word in found[row[0]]} == {cell.strip() for cell in row} - {row[0], ""}
