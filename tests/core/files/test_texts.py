"""Which cells of a user's file are taken as its texts."""

import json

import pytest

import zsc
from zsc import ZscError

pytestmark = pytest.mark.filterwarnings("error::zsc.ZscWarning")

LONG = ["The lift was out of order all week", "Our room faced the car park", "Breakfast ran out before nine"]
SHORT = ["broken lift", "noisy room", "cold breakfast"]
HOTELS = ["Grand Hotel du Parc", "The Old Mill Inn", "Sea View Guest House"]
PEOPLE = ["Mary Jo Baker", "Tom van Dijk", "Li Wei Zhang"]
OFFERS = ["two nights with free breakfast", "spa day for two", "weekend room with sea view"]
STREETS = ["12 Long Acre Road", "4 Upper Mill Lane", "9 Old Kent Road"]


@pytest.fixture
def sheet(file):
    def make(**columns):
        rows = [list(columns), *zip(*columns.values(), strict=True)]
        return file("a.csv", "".join(",".join(map(str, row)) + "\n" for row in rows))

    return make


@pytest.mark.parametrize(
    ("name", "texts"),
    [("Guest Comments", SHORT), ("review_text", SHORT), ("answerText", SHORT), ("Kommentar", SHORT), ("Q7", LONG)],
)
@pytest.mark.parametrize("beside", [{"hotel": HOTELS}, {"full_name": PEOPLE}, {"address": STREETS}])
def test_the_texts_win_over_names_and_addresses(sheet, name, texts, beside):
    assert list(zsc.read_texts(sheet(review_id=["r1", "r2", "r3"], **beside, **{name: texts}))) == texts


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"guest": PEOPLE, "remarks": [""] * 3}, "'remarks' of .* is empty in every row"),
        ({"hotel": HOTELS, "Text": [" "] * 3}, "'Text' of .* is empty in every row"),
        ({"guest": PEOPLE, "Q7": [""] * 3}, "No column"),
        ({"review": LONG, "response": LONG}, "Several columns"),
        ({"title": LONG, "description": [""] * 3}, "Several columns"),
        ({"comment": SHORT, "Q2": LONG}, "Several columns"),
        ({"offer": LONG, "Q2": SHORT}, "Several columns"),
        ({"offer": OFFERS, "reason": SHORT}, "Several columns"),
        ({"offer": OFFERS, "issue": [""] * 3}, "Several columns"),
        ({"offer": OFFERS, "feedback": ["N/A"] * 3}, "Several columns"),
        ({"offer": LONG, "Feedback - please keep it brief": SHORT}, "Several columns"),
    ],
)
def test_an_empty_or_doubtful_column_asks_for_the_flag(sheet, columns, message):
    with pytest.raises(ZscError, match=f"(?s){message}.*`text_columns`"):
        zsc.read_texts(sheet(id=[1, 2, 3], **columns))


def test_a_comment_that_first_appears_far_down_is_still_the_text(sheet):
    assert list(zsc.read_texts(sheet(hotel=HOTELS * 500, comment=[""] * 1499 + ["too warm"])))[-1] == "too warm"


def test_the_odd_remark_is_no_rival_to_a_column_of_sentences(sheet):
    assert list(zsc.read_texts(sheet(remarks=["seen", *[""] * 5], comment=LONG * 2))) == LONG * 2


@pytest.mark.parametrize(
    "beside", [["The survey of all our guests in spring"] * 6, ["high", "low"] * 3, HOTELS * 2, [""] * 6]
)
@pytest.mark.parametrize("texts", [SHORT * 2, LONG * 2])
def test_a_constant_a_choice_a_name_or_a_blank_is_no_rival(sheet, texts, beside):
    assert list(zsc.read_texts(sheet(extra=beside, story=texts))) == texts


def test_a_nested_key_is_found_and_can_be_named(file):
    records = [{"via": "Sent from the app", "stay": {"hotel": "Ritz", "note": {"body": text}}} for text in LONG]
    path = file("a.json", json.dumps(records))

    assert list(zsc.read_texts(path)) == LONG
    assert list(zsc.read_texts(path, ["Stay.Hotel", "stay.note.body"])) == [f"Ritz {text}" for text in LONG]
    with pytest.raises(ZscError, match=r"Did you mean 'stay\.note\.body'"):
        zsc.read_texts(path, "stay.note.bdy")


def test_a_key_in_a_list_of_messages_gives_a_line_for_each(file, convert, capsys):
    chats = [[{"role": "user", "content": text}, {"content": None}, {"content": "Thanks"}] for text in LONG]
    path = file("a.json", json.dumps([{"via": "sent from the app", "messages": chat} for chat in [*chats, []]]))
    expected = [*(f"{text}\nThanks" for text in LONG), ""]

    assert list(zsc.read_texts(path)) == expected
    assert "joined and get one label" in capsys.readouterr().err
    assert list(zsc.read_texts(convert(path, "a.csv"), "messages.content")) == expected


SCALE = ["Neither agree nor disagree", "I strongly agree"] * 3
REPLIES = [f"We are sorry to hear this, {name}".replace(",", "") for name in PEOPLE] * 2


@pytest.mark.parametrize(
    "columns",
    [
        {"Summary": LONG * 2, "Project description": ["All the work of the front desk"] * 6},
        {"Agent response": REPLIES, "What the guest wrote": LONG * 2},
        {"Response": SCALE, "Why": [*SHORT, "no towels", "slow desk", "thin walls"]},
        {"The staff were helpful": SCALE, "One word for us": ["cold", "noisy", "dear"] * 2},
    ],
)
def test_a_misleading_name_or_a_list_of_choices_does_not_win_silently(sheet, columns):
    with pytest.raises(ZscError, match="Several columns"):
        zsc.read_texts(sheet(**columns))


@pytest.mark.parametrize(
    "top",
    [
        [["Guest survey"], ["No.", "Please tell us what happened to you", "City"]],
        [["Guest survey"], [], ["No.", "Comment", 2025]],
        [["Report", "Stays"], ["Owner", "Al"], ["No.", "Comment", "City"]],
        [[None, "stay", "stay"], [None, "body", "city"]],
    ],
)
def test_what_stands_above_the_names_is_not_the_header(file, workbook, top):
    rows = [*top, *([number, text, "Rome"] for number, text in enumerate(LONG))]
    lines = (",".join(str("" if cell is None else cell) for cell in [*row, "", "", ""][:3]) for row in rows)

    assert list(zsc.read_texts(workbook(Data=rows))) == list(zsc.read_texts(file("a.csv", "\n".join(lines)))) == LONG


@pytest.mark.parametrize(
    ("top", "beside"),
    [
        ("Guest,,Stay,\nName,City,Mood,Comment", "Al,Rome,calm,"),
        ("How was your stay?\nOpen-Ended Response", ""),
        ("Values,Details\nStars,Feedback", "4,"),
        ("Q1,Q2\nHow would you rate us?,What happened to you?", "4,"),
    ],
)
def test_a_header_of_two_rows_is_known_without_a_column_of_ids(file, top, beside):
    assert list(zsc.read_texts(file("a.csv", "\n".join([top, *(beside + text for text in LONG)])))) == LONG


@pytest.mark.parametrize(
    ("top", "beside"), [("Guest feedback\nComments", ""), ("March,\nCity,What happened to you", "Rome,")]
)
def test_a_name_below_a_title_is_not_read_as_a_text(file, top, beside):
    assert list(zsc.read_texts(file("a.csv", "\n".join([top, *(beside + text for text in LONG)])))) == LONG


@pytest.mark.parametrize("separator", ["\t", ",", ";"])
def test_rs_row_names_have_no_cell_in_the_header(file, separator):
    rows = [['"stars"', '"text"'], *([f'"{number}"', "4", f'"{text}"'] for number, text in enumerate(LONG))]
    texts = zsc.read_texts(file("a.csv", "\n".join(map(separator.join, rows))))
    assert (texts.columns, list(texts)) == (["", "stars", "text"], LONG)


HEADERS = {
    "ids": [
        ["EndDate", "Q3"],
        ["End Date", "How was your stay?"],
        ['{"ImportId":"endDate"}', '{"ImportId":"QID3_TEXT"}'],
    ],
    "questions": [["EndDate", "Q3"], ["End Date", "How was your stay?"]],
    "codes": [["Sent", "Q3"], [None, "How was your stay?"]],
    "kinds": [["Start Date", "How was your stay?"], [None, "Open-Ended Response"]],
}


@pytest.mark.parametrize("form", HEADERS)
def test_a_surveys_further_header_rows_are_not_texts(workbook, convert, form):
    path = workbook(Data=[*HEADERS[form], *(["2025-01-05 09:00", text] for text in LONG)])

    assert list(zsc.read_texts(path)) == list(zsc.read_texts(convert(path, "a.csv"))) == LONG
    assert len(zsc.read_texts(path, HEADERS[form][0][1], header_rows=1)) == len(HEADERS[form]) + 2


def test_a_first_respondent_who_skipped_a_question_is_no_header(sheet):
    assert list(zsc.read_texts(sheet(Q1=["", 4, 5], Q2=LONG))) == LONG


def test_a_header_of_any_height_can_be_stated(file):
    assert list(zsc.read_texts(file("a.csv", "text\nIn your own words\nlate\n"), header_rows=2)) == ["late"]


@pytest.fixture(params=["csv", "xlsx"])
def lines(request, file, workbook):
    def make(*rows):
        if request.param == "csv":
            return file("a.csv", "\n".join(rows))
        return workbook(Data=[[int(cell) if cell.isdigit() else cell for cell in row.split(",")] for row in rows])

    return make


@pytest.mark.parametrize(
    "rows",
    [
        LONG,
        [f"{number},{text}" for number, text in enumerate(LONG)],
        [f"guest{number}@example.org,{text}" for number, text in enumerate(LONG)],
        [f"T-{number},{text}" for number, text in enumerate(SHORT)],
        [f"open,{text}" for text in LONG],
        [f"{code},{text}" for code, text in zip(["f3a9c01e", "77b2d4aa", "c0de91b5"], SHORT, strict=True)],
        [f"2025-01-05,open,{text}" for text in LONG * 2],
        [f"{name},{text}" for name, text in zip(["Al", "Jo", "Li"], LONG, strict=True)],
        ["Where is my key?", *LONG],
        ["Far too noisy.", *LONG],
        ["What I got was a cupboard", *LONG],
        ["You gave my room to someone else.", *(f"{text}." for text in LONG)],
        ["Der Aufzug war die ganze Woche kaputt", *LONG],
        ["电梯整整一个星期都坏着", "我们的房间对着停车场", "早餐九点之前就没有了"],
        ["7,no comment", *(f"{number},{text}" for number, text in enumerate(LONG))],
    ],
)
def test_a_record_in_the_headers_place_is_labelled(lines, capsys, rows):
    assert list(zsc.read_texts(lines(*rows))) == [row.rpartition(",")[2] for row in rows]
    assert "is read as a record" in capsys.readouterr().err
    assert len(zsc.read_texts(lines(*rows), header_rows=1)) == len(rows) - 1


@pytest.mark.parametrize(
    "rows",
    [
        SHORT,
        ["Lift never worked", *LONG],
        ["Das Schlimmste am ganzen Aufenthalt", *(f"{text}." for text in LONG)],
        ["My stay in a few words", *(f"{text}." for text in LONG)],
        ["Is the pool open?", "When is breakfast?", "Where is the lift?", "Which floor is the bar on?"],
        ["email,I was charged twice", *(f"phone,{text}" for text in LONG)],
    ],
)
def test_a_row_that_could_be_either_needs_a_choice(lines, rows):
    with pytest.raises(ZscError, match=r"(?s)could be the header or the first record.*header_rows=1.*header_rows=0"):
        zsc.read_texts(lines(*rows))
    assert list(zsc.read_texts(lines(*rows), header_rows=0)) == [row.rpartition(",")[2] for row in rows]
    assert len(zsc.read_texts(lines(*rows), header_rows=1)) == len(rows) - 1


@pytest.mark.parametrize(
    ("header", "beside"),
    [
        ("Submitted,Tell us about your stay", "2025-01-05,"),
        ("No.,I would like to say this", "4,"),
        ("id,Q1", "4,"),
        ("0,1", "4,"),
        ("2024,2025,Remarks of the guest", "4,17,"),
        ("Filiale,Grund der Anfrage", "Bonn,"),
        ("Is there anything else that you would like to tell us about your stay?", ""),
        ("Was hat Ihnen bei uns am wenigsten gefallen?", ""),
        ("Please tell us in a few words what went wrong.", ""),
        ("Please describe your stay in as much detail as possible", ""),
        ("Q7. The worst part of the stay", ""),
        ("Any other comments or suggestions", ""),
        ("Reason for the low score", ""),
        ("What went wrong? Please be as specific as possible.", ""),
        ("Please leave any additional comments below.", ""),
        ("Bitte beschreiben Sie Ihr Anliegen", ""),
        ("Grund für die Bewertung des Gastes", ""),
        ("Motivo de la queja del cliente", ""),
        ("What I would change about the hotel", ""),
        ("Anmerkung", ""),
        ("Support tickets", ""),
    ],
)
def test_a_real_header_is_one(lines, header, beside):
    assert list(zsc.read_texts(lines(header, *(beside + text for text in LONG)))) == LONG


@pytest.mark.parametrize(("first", "said"), [("Terrible", True), ("Comments", False), ("text", False)])
def test_a_lone_word_that_is_taken_for_the_header_is_named(lines, capsys, first, said):
    assert list(zsc.read_texts(lines(first, *LONG))) == LONG
    assert (f"{first!r} is read as the header" in capsys.readouterr().err) == said


def test_a_text_that_only_mentions_a_total_is_a_text(file):
    path = file("a.csv", "id,text\n1,Total waste of money\n2,average\n")
    assert list(zsc.read_texts(path)) == ["Total waste of money", "average"]


def test_the_header_of_a_joined_file_gets_no_label(file, capsys):
    assert list(zsc.read_texts(file("a.csv", "\ufeffid,text\n1,a\n\ufeffid,text\n2,b\n"))) == ["a", "", "b"]
    assert "appears again once" in capsys.readouterr().err


def test_a_sample_is_seeded_and_in_the_files_order(file):
    texts = zsc.read_texts(file("a.txt", "\n".join(f"row {number:02}" for number in range(50))))

    assert list(texts.sample(5)) == sorted(texts.sample(5)) != list(texts.sample(5, seed=1))
    assert len(texts.sample(99)) == 50


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
@pytest.mark.parametrize("change", ["reversed", "shortened", "deleted"])
def test_a_file_that_changes_during_a_run_is_an_error(file, convert, tmp_path, suffix, change):
    rows = [f"{number:04},stay {number:04}\n" for number in range(300)]
    path = convert(file("in.csv", "id,text\n" + "".join(rows)), f"live{suffix}")
    texts = zsc.read_texts(path)

    def predictions():
        # By now the writer has begun.
        later = rows[::-1] if change == "reversed" else rows[:200]
        convert(file("in.csv", "id,text\n" + "".join(later)), path.name)
        if change == "deleted":
            path.unlink()
        yield from (zsc.Prediction(text, 0.5, labels=(text,)) for text in texts)

    with pytest.raises(ZscError, match=f"live{suffix} changed while zsc was reading it"):
        zsc.write_labelled(texts, predictions(), tmp_path / f"out{suffix}")
    assert not (tmp_path / f"out{suffix}").exists()
