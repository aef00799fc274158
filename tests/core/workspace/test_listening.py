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


def test_a_file_goes_by_its_name_alone(opened):
    assert opened("text").source.problem.startswith("in.csv has a header and no rows.")
    assert for_the_page(PermissionError(13, "Permission denied", "/a/b")) == "Permission denied."
