import pytest

from zsc import Label, ZscError, ZscWarning, read_labels, write_labels
from zsc.model.labels.checking import MAX_LABELS

FULL = [Label("café", ("coffee", "tea"), "Hot drinks", ("espresso",)), Label("1")]


def test_a_line_is_a_label_and_commas_part_its_names(file):
    path = file("L.TXT", "\ufeff sports \r\n\r\nbusiness, finance\r\ntext\r\nlabel\r\n")
    expected = [Label("sports"), Label("business, finance", ("business", "finance")), Label("text"), Label("label")]
    assert read_labels(path) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.toml", '["café"]\nnames = ["coffee", "tea"]\ndescription = "Hot drinks"\nwords = ["espresso"]\n[1]\n'),
        ("l.toml", '\ufeff["café"]\nNames = "coffee, tea"\ndescription = "Hot drinks"\nwords = "espresso"\n[1]\n'),
        ("l.csv", 'label,names,description,words\ncafé,"coffee, tea",Hot drinks,espresso\n1,,,\n'),
        ("l.csv", "Classes\n\nID; Class ;NAMES;Description;Words\n7;café;coffee|tea;Hot drinks;espresso\n;;;;\n8;1\n"),
        ("l.txt", "label\tnames\tdescription\twords\ncafé\tcoffee;tea\tHot drinks\tespresso\n1\n".encode("utf-16")),
    ],
)
def test_every_form_gives_the_same_labels(file, name, content):
    assert read_labels(file(name, content)) == FULL


def test_a_workbook_gives_them_too(workbook):
    rows = [["Label", "names", "description", "words"], ["café", "coffee\ntea", "Hot drinks", "espresso"], [1.0]]
    assert read_labels(workbook(Labels=rows)) == FULL


def test_written_labels_read_back(tmp_path):
    labels = [*FULL, Label('U.S. "news"', words=("a, b",), texts=("One | two,\nthree",))]
    write_labels(labels, tmp_path / "l.toml")
    assert read_labels(tmp_path / "l.toml") == labels


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("l.toml", "[a]\n[a]\n", "not valid TOML.*twice.*line 2"),
        ("l.toml", 'labels = ["a"]', "a value where a table belongs"),
        ("l.toml", '[a]\nname = "b"', "Did you mean 'names'"),
        ("l.toml", "[a]\nwords = [1]", "Write each as text in quotes"),
        ("l.toml", "[sci.med]", r'\["sci\.med"\]'),
        ("l.toml", "[é]".encode("cp1252"), "encoding='cp1252'"),
        ("l.csv", "sports,Matches\nbusiness,Firms\n", "Add a header row"),
        ("l.csv", "label,words\n,goal\n", "no label, beside 'goal'"),
        ("l.txt", "1,rent\n2,food\n", "looks like a table"),
        ("l.txt", "Reason;Meaning\nrent;Paid for the flat\n", "looks like a table"),
        ("l.csv", "id,reason,description\n1,rent,The flat\n2,food,Meals\n", "holds codes"),
        ("l.txt", "\n", "it is empty"),
        pytest.param("l.txt", "a\n" * (MAX_LABELS + 1), "limit of 10,000 labels", id="many"),
    ],
)
def test_a_bad_labels_file_is_refused_with_its_cause(file, name, content, message):
    with pytest.raises(ZscError, match=message):
        read_labels(file(name, content))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.csv", "rent\nbills\nfood\n"),
        ("l.csv", "rent,bills,food\n"),
        ("l.csv", "Code;Theme\nA1;rent\nA2;bills\nA3;food\n"),
        ("l.csv", "id,reason\n1,rent\n2,bills\n3,food\n"),
        ("l.csv", "# Exported: 2025-01-05\n# From: desk\nlabel,owner\nrent,Al\nbills,Al\nfood,Bo\n"),
        ("l.csv", "```csv\nlabel\nrent\nbills\nfood\n```\n"),
        ("l.txt", "ID,Category\n1,rent\n2,bills\n3,food\n"),
        ("l.txt", "Categories\nrent\nbills\nfood\n"),
        ("l.txt", "Categories:\n- rent\n- bills\n- food\n"),
        ("l.txt", "Topics\n\u2022\trent\n\u2022\tbills\n\u2022\tfood\n"),
        ("l.txt", '# What people pay for\n"rent",\n"bills",\n"food"\n'),
        ("l.txt", "Category ID,Category Name\n1,rent\n2,bills\n3,food\n"),
        ("l.csv", "category_name\nrent\nbills\nfood\n"),
        ("l.csv", "0\nrent\nbills\nfood\n"),
        ("l.csv", ",0\n0,rent\n1,bills\n2,food\n"),
        ("l.csv", '"","x"\n"1","rent"\n"2","bills"\n"3","food"\n'),
        ("l.csv", "id,topic\nRNT,rent\nBLS,bills\nFD,food\n"),
        ("l.json", '{"rent": 0, "bills": 1, "food": 2}'),
        ("l.json", '["rent", "bills", "food"]'),
        ("l.json", '{"labels": ["rent", "bills", "food"]}'),
        ("l.json", '{"rent": {}, "bills": {}, "food": {}}'),
        ("l.json", '[{"id": 1, "name": "rent"}, {"id": 2, "name": "bills"}, {"id": 3, "name": "food"}]'),
    ],
)
def test_the_classes_are_found_however_they_were_listed(file, name, content):
    assert read_labels(file(name, content)) == [Label("rent"), Label("bills"), Label("food")]


def test_a_worksheet_needs_no_header(workbook):
    assert read_labels(workbook(Classes=[["rent"], ["bills"]])) == [Label("rent"), Label("bills")]


def test_codes_are_the_classes_only_where_the_file_says_what_they_mean(file):
    assert read_labels(file("l.csv", "id,names\n1,rent\n2,food\n")) == [Label("1", ("rent",)), Label("2", ("food",))]
    with pytest.raises(ZscError, match="holds codes"):
        read_labels(file("l.csv", "label,english,german\n1,rent,Miete\n2,food,Essen\n"))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.toml", '[rent]\ntexts = ["It rose, again", "Due; unpaid"]\n'),
        ("l.json", '{"rent": {"texts": ["It rose, again", "Due; unpaid"]}}'),
        ("l.json", '[{"label": "rent", "texts": ["It rose, again", "Due; unpaid"]}]'),
        ("l.csv", 'label,Texts\nrent,"It rose, again\r\nDue; unpaid"\n'),
        ("l.csv", 'label,texts\nrent,"It rose, again | Due; unpaid"\n'),
    ],
)
def test_made_up_texts_keep_their_commas(file, name, content):
    assert read_labels(file(name, content)) == [Label("rent", texts=("It rose, again", "Due; unpaid"))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("l.csv", "label,label_text\n1,rent\n2,food\n"),
        ("l.csv", "Label,Name,owner\n1,rent,Al\n2,food,Bo\n"),
        ("l.json", '{"1": "rent", "2": "food"}'),
    ],
)
def test_codes_take_their_names_from_beside_them(file, name, content):
    assert read_labels(file(name, content)) == [Label("1", ("rent",)), Label("2", ("food",))]


def test_a_json_object_may_give_each_class_a_description_or_words(file):
    labels = read_labels(file("l.json", '{"rent": "The flat", "food": ["bread"]}'))
    assert labels == [Label("rent", description="The flat"), Label("food", words=("bread",))]


def test_a_lists_number_is_no_part_of_the_name(file):
    labels = read_labels(file("l.txt", "1. rent\n2) food, meals\n"))
    assert labels == [Label("1. rent", ("rent",)), Label("2) food, meals", ("food", "meals"))]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("l.txt", "rent, food\n", "has one line"),
        ("l.txt", "intent\nrent\nfood\n", "is read as a class"),
        ("l.csv", "Ticket category\nrent\nfood\n", "is a class too"),
    ],
)
def test_a_list_that_is_probably_misread_brings_a_warning(file, name, content, message):
    with pytest.warns(ZscWarning, match=message):
        read_labels(file(name, content))
