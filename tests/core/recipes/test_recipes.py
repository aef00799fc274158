import re
import tomllib

import pytest
import tomli_w

import zsc
from zsc.parts.options import Typed
from zsc.parts.registry import Registry
from zsc.recipes.resolving import assemble


@pytest.fixture
def resolve(toy_plugin):
    return lambda pipeline, **settings: assemble(pipeline, settings, [toy_plugin]).recipe().content()


def test_lists_replace_tables_merge_and_unused_inherited_tables_go(resolve, tmp_path):
    (tmp_path / "base.toml").write_text(
        'extends = "toy"\nrefiners = ["exclusive", "nearest"]\n[parts.bag]\nwidth = 8\n[parts.nearest]\nkeep = 3'
    )
    (tmp_path / "child.toml").write_text('extends = "base.toml"\nrefiners = ["exclusive"]\nparts.bag.version = "2"')

    recipe = resolve(tmp_path / "child.toml")

    assert recipe["refiners"] == ["exclusive"]
    assert recipe["parts"]["bag"] == {"width": 8, "log": "none", "version": "2"}
    assert "nearest" not in recipe["parts"]


def test_a_path_is_relative_to_the_file_that_gives_it(resolve, tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/base.toml").write_text('extends = "toy"\nparts.bag.log = "log.txt"', encoding="utf-8-sig")
    (tmp_path / "mine.toml").write_text('extends = "team/base.toml"')

    assert resolve(tmp_path / "mine.toml")["parts"]["bag"]["log"] == str(tmp_path / "team/log.txt")


def test_a_copy_of_a_part_has_options_of_its_own(resolve):
    recipe = resolve(
        {"extends": "toy", "parts": {"overlap": {"encoder": "narrow"}, "narrow": {"use": "bag", "width": 4}}}
    )

    assert (recipe["parts"]["narrow"]["width"], recipe["parts"]["bag"]["width"]) == (4, 4096)


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        ("bag.width", "30", 30),
        ("bag.version", "007", "007"),
        ("thesaurus.extra", "a, b", ["a", "b"]),
        ("thesaurus.extra", "-99,-66", ["-99", "-66"]),
        ("thesaurus.extra", "Well, it is {}.", ["Well, it is {}."]),
        ("thesaurus.extra", "It is {}., {}", ["It is {}.", "{}"]),
        ("thesaurus.extra", '["a", "b"]', ["a", "b"]),
        ("thesaurus.extra", "[Topic: {}]", ["[Topic: {}]"]),
    ],
)
def test_a_typed_value_is_read_as_its_option_asks(resolve, key, typed, value):
    part, option = key.split(".")

    assert resolve("toy", **{key: Typed(typed)})["parts"][part][option] == value


@pytest.mark.parametrize(
    "typed", ["exclusive,no-derivations", '["exclusive", "no-derivations"]', "[exclusive, no-derivations]"]
)
def test_a_list_of_parts_can_be_typed_in_several_ways(resolve, typed):
    assert resolve("toy", refiners=Typed(typed))["refiners"] == ["exclusive", "no-derivations"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"scorer": "overlop"}, "No scorer is named 'overlop'. Did you mean 'overlap'? Installed scorers: anchors,"),
        ({"scorer": "bag"}, "'bag' cannot be the scorer, because it is one of the encoders."),
        ({"scorer": "none"}, "The recipe has no scorer."),
        ({"scorer": ["overlap", "faulty"]}, "names 2 scorers"),
        ({"scorers": "overlap"}, "unknown key 'scorers'. Did you mean 'scorer'?"),
        ({"bag.widht": 3}, "gives encoder 'bag' the unknown option 'widht'. Did you mean 'width'?"),
        ({"bag.width": "wide"}, "gives bag.width the value 'wide', but input should be a valid integer"),
        ({"bag.width": True}, "should not be true or false"),
        ({"thesaurus.order": "up"}, "forward or backward"),
        ({"bga.width": 3}, "sets options for 'bga', which this pipeline does not use. Did you mean 'bag'?"),
        ({"faulty.fault": "nan"}, "sets options for 'faulty', which this pipeline does not use."),
        (
            {"encoder": "none"},
            "needs its encoder, and has none. Add settings={'encoder': 'NAME'}.",
        ),
        ({"scorer": "prompt", "prompt.encoder": "bag"}, "needs a MaskedModel, but 'bag' has no method"),
        ({"scorer": "blend", "blend.scorers": ["blend"]}, "contains itself"),
    ],
)
def test_a_mistake_names_its_cause(resolve, settings, message):
    with pytest.raises(zsc.ZscError, match=re.escape(message)):
        resolve("toy", **settings)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('extends = "a.toml"', "extends itself"),
        ('extends = "gone.toml"', "Cannot read the recipe"),
        ("extends = 3", "Give one pipeline's name"),
        ("scorer = ", "not valid TOML"),
        ("parts = 1", "stray value under `parts`"),
        pytest.param("#" * 1_000_001, "too large", id="huge"),
    ],
)
def test_a_bad_recipe_file_is_refused(resolve, tmp_path, content, message):
    (tmp_path / "a.toml").write_text(content)

    with pytest.raises(zsc.ZscError, match=message):
        resolve(tmp_path / "a.toml")


def test_extends_has_a_depth_limit(resolve, tmp_path):
    for depth in range(30):
        (tmp_path / f"{depth}.toml").write_text(f'extends = "{depth + 1}.toml"')

    with pytest.raises(zsc.ZscError, match="more than 20"):
        resolve(tmp_path / "0.toml")


@pytest.mark.parametrize("pipeline", sorted(Registry().pipelines))
def test_a_printed_recipe_means_the_same(resolve, pipeline):
    recipe = resolve(pipeline)

    assert resolve(tomllib.loads(tomli_w.dumps(recipe))) == recipe


def test_a_recipe_whose_encoder_is_a_masked_model_gives_it_to_the_prompt(resolve):
    recipe = resolve(
        {"encoder": "large", "expanders": "names", "scorer": "prompt", "parts": {"large": {"use": "mask"}}}
    )

    assert recipe["parts"]["prompt"]["encoder"] == "large"


def test_several_sources_take_turns(toy):
    settings = {"knowledge": ["thesaurus", "other"], "other.use": "thesaurus", "other.order": "backward"}

    words = toy(settings=settings).fit(["a text"]).words_

    assert [word.text for word in words["sport"]] == ["sport", "goal", "club", "match"]


def test_options_for_an_encoder_that_nothing_asks_bring_a_warning(on_tiny_models):
    settings = {"scorer": "prompt", "sentence.max_tokens": 32}
    classifier = zsc.Classifier(["a", "b"], pipeline=on_tiny_models("prompt"), settings=settings)

    with pytest.warns(zsc.ZscWarning, match=r"'sentence' have no effect.* Set the options of mask"):
        classifier.fit(["a text"])


def test_a_recipe_file_named_without_its_extension_is_pointed_to(resolve, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mix.toml").touch()

    with pytest.raises(zsc.ZscError, match=r"write mix\.toml"):
        resolve("mix")
