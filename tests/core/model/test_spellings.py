import pytest

from zsc import Label, ZscError
from zsc.model.labels.checking import LabelFinder

NAMES = ["billing", "delivery", "log in", "C", "C#", "C++", "NET", ".NET", "A", "A-", "Fees, charges", "1", "10", ":)"]


def finder(names=NAMES, *, several=False):
    return LabelFinder([Label(name) for name in names], several=several)


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        *((typed, "delivery") for typed in ["DELIVERY", "delivery.", "'Delivery' ", "delivery ;", "delivery\u200b"]),
        *((typed, "delivery") for typed in ["**delivery**", '["delivery"]', "delivery?", "#delivery", "delivery|"]),
        ("Login", "log in"),
        ("log-in!", "log in"),
        ("c#.", "C#"),
        ("1.0", "1"),
        *((name, name) for name in NAMES),
    ],
)
def test_a_label_is_found_however_it_is_typed(typed, label):
    assert finder().all_in(typed) == (label,)


@pytest.mark.parametrize("typed", ["C#", "C++", "C#,Java", "A+", "1 0", ":(", "-1"])
def test_a_sign_that_tells_labels_apart_is_not_dropped(typed):
    with pytest.raises(ZscError, match="not among the labels"):
        finder(["C", "Java", "A", "1", "10", ":)"], several=True).all_in(typed)


def test_labels_that_differ_only_in_punctuation_stay_apart():
    find = finder(["help!", "help?"]).find

    assert [find("Help!"), find("help?"), find("help")] == ["help!", "help?", None]


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        *((f"billing{sign}Delivery", ("billing", "delivery")) for sign in ["#", ",", "; ", " | ", "\n", " / ", " & "]),
        ('["billing", "delivery"]', ("billing", "delivery")),
        ("{billing,delivery}", ("billing", "delivery")),
        ("#billing #delivery", ("billing", "delivery")),
        ("C##C++#C", ("C#", "C++", "C")),
        ("billing, Fees, charges, C#", ("billing", "Fees, charges", "C#")),
    ],
)
def test_any_sign_may_join_labels_and_without_multi_label_the_error_says_so(cell, labels):
    assert finder(several=True).all_in(cell) == labels
    with pytest.raises(ZscError, match=r"several labels.*Add multi_label=True") as error:
        finder().all_in(cell)
    assert "Did you mean" not in str(error.value)


@pytest.mark.parametrize("several", [True, False])
def test_of_several_labels_the_mistyped_one_is_named(several):
    with pytest.raises(ZscError, match=r"of which 'biling' is not among the labels\. Did you mean 'billing'"):
        finder(several=several).all_in("biling#delivery")
