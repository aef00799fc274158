import pytest

import zsc
from zsc import Remedy
from zsc.workspace.listening import for_the_page, listening


@pytest.mark.parametrize(
    ("remedy", "shown"),
    [
        (Remedy("Add $examples.", examples=...), "It is odd. Add some answers under Teach."),
        (Remedy("Add $header_rows.", header_rows=0), "It is odd. Add “Header rows: None”."),
        (Remedy("To use the English models, add $pipeline.", pipeline="auto"), "It is odd."),
        (Remedy("Add $settings.", settings={"learner": "residual"}), "It is odd."),
        ("'a --flag' looks wrong.", "It is odd. 'a --flag' looks wrong."),
    ],
)
def test_a_remedy_names_the_pages_control_or_is_dropped(remedy, shown):
    with listening() as heard:
        with pytest.warns(zsc.ZscWarning):
            zsc.warn("It is odd.", remedy)
        zsc.notice("It is odd.", remedy)

    assert heard.warnings == heard.notices == [for_the_page(zsc.ZscError("It is odd.", remedy))] == [shown]


def test_a_file_goes_by_its_name_alone(shelf, tmp_path):
    (tmp_path / "in.csv").write_text("text")
    assert shelf.open(shelf.add(tmp_path / "in.csv")).waves[0].problem.startswith("in.csv has a header and no rows.")
    assert for_the_page(PermissionError(13, "Permission denied", "/a/b")) == "Permission denied."


def test_a_chat_servers_error_names_no_setting():
    said = "Try later, or raise chat.retries. Raise chat.max_tokens, or use another. Check chat.url and chat.model."
    assert for_the_page(zsc.ZscError(said)) == "Try later. Use another. Check the address and the model."


def test_the_progress_of_an_inner_step_is_shown_until_the_outer_has_some():
    with listening() as heard, zsc.progress("Outer", 10) as outer, zsc.progress("Inner", 4) as inner:
        inner(1)
        assert (heard.progress()["step"], heard.progress()["share"]) == ("Inner", 0.25)
        outer(1)
        assert (heard.progress()["step"], heard.progress()["share"]) == ("Outer", 0.1)
