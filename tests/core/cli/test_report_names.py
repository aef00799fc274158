from pathlib import Path

import pytest

import zsc


@pytest.mark.parametrize("name", ["x.pptx", "x.pdf", "report"])
def test_every_command_refuses_a_report_that_is_not_html_before_any_work(run, zsc_command, toy_flags, name):
    Path("known.csv").write_text("text,label\na late goal,sport\nmy bank loan,money\n")
    results = [
        run("-o", "out.csv", "--report", name),
        zsc_command("eval", "known.csv", *toy_flags, "--report", name),
        zsc_command("audit", "known.csv", "--checked", "known.csv", "--report", name, "--overwrite"),
    ]

    assert all("End its name in .html" in result.stderr and result.exit_code for result in results)
    assert sorted(path.name for path in Path().iterdir()) == ["in.csv", "known.csv"]


def test_so_does_every_function(toy, tmp_path):
    texts, y = ["a late goal", "my bank loan"], ["sport", "money"]
    for write, given in [
        (zsc.write_audit, [zsc.audit(y, y)]),
        (zsc.write_report, [toy().fit(texts), texts]),
        (zsc.write_comparison, [[zsc.evaluate(toy(), texts, y)]]),
    ]:
        with pytest.raises(zsc.ZscError, match=r"End its name in \.html"):
            write(*given, tmp_path / "x.docx")
    zsc.write_audit(zsc.audit(y, y), tmp_path / "X.HTM")

    assert [path.name for path in tmp_path.iterdir()] == ["X.HTM"]
