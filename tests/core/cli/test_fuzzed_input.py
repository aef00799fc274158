"""Whatever follows --set or --labels, and whatever model.json holds, there is a result or a plain error."""

import json
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import zsc
from zsc.files.sheets.label_lists import names_in_list

pytestmark = pytest.mark.filterwarnings("ignore::zsc.ZscWarning")
seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=[*HealthCheck]
)

KEYS = ["scorer", "encoder", "refiners", "expanders", "clusterer", "knowledge", "learner", "parts", "extends", "", "."]
OPTIONS = ["bag.version", "bag.use", "thesaurus.order", "thesaurus.extra", "names.limit", "overlap.encoder", "a.b.c"]
PIECES = ["none", "bag", "overlap", "names", "exclusive", "1", "-1", "1e999", "true", "~x", "[" * 2000, "9" * 5000]
VALUES = st.lists(st.sampled_from([*PIECES, *"[]{}\"',=.\\ \né"]), max_size=5).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats() | st.sampled_from(["", "sport", "bag", "overlap"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(["use", "bag", "id"]), inner),
    max_leaves=4,
)


@seeded
@given(given=st.dictionaries(st.sampled_from(KEYS + OPTIONS), VALUES, min_size=1, max_size=2))
def test_any_setting_is_taken_or_refused(run, given):
    result = run(*(f"--set={key}={value}" for key, value in given.items()))
    assert result.exit_code in (0, 2), result.stderr


@seeded
@given(st.lists(st.text("ab,\"' ()\u00e9", min_size=1).map(str.strip).filter(bool), min_size=1, max_size=4))
def test_any_names_can_be_listed_in_quotes(names):
    assert names_in_list(", ".join('"{}"'.format(name.replace('"', '""')) for name in names)) == names


@pytest.fixture
def saved(toy, tmp_path):
    toy(other="Other").fit(["goal", "loan", "club"], ["sport", None, None]).save(tmp_path / "model")
    return tmp_path / "model", (tmp_path / "model" / "model.json").read_text()


def places_in(value):
    """Each list or object, with each of its keys."""
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from places_in(value[key])


@settings(seeded, max_examples=300)
@given(data=st.data())
def test_an_edited_model_answers_or_is_refused(saved, toy_plugin, data):
    folder, text = saved
    content = json.loads(text)
    # The toy encoder trusts its width, so a wrong one would show as a bug in that plugin.
    places = [(holder, key) for holder, key in places_in(content) if key != "width"]
    holder, key = places[data.draw(st.integers(0, len(places) - 1))]
    if data.draw(st.booleans()):
        del holder[key]
    else:
        holder[key] = data.draw(JSON)
    Path(folder, "model.json").write_text(json.dumps(content))

    try:
        answers = zsc.Classifier.load(folder, plugins=[toy_plugin], cache=False).predict(["goal", "bank"])
    except zsc.ZscError:
        return
    assert len(answers) == 2
