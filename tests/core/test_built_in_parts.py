import pytest

from zsc import kinds, testing
from zsc.job import Blueprint
from zsc.registry import Registry

OFFERS = [offer for offers in Registry().parts.values() for offer in offers if offer.plugin.built_in]
NEED_EXAMPLES = {"finetune"}


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    """Options that make the parts small, and data files for those that read one."""
    folder = tmp_path_factory.mktemp("data")
    words = ["sports", "business", "team", "goal", "company", "profit", "election", "the"]
    rows = [f"{word} {place % 3 + 1} {place} {place % 2}" for place, word in enumerate(words)]
    (folder / "vectors.txt").write_text("\n".join([f"{len(rows)} 3", *rows, ""]))
    (folder / "probase.txt").write_text("activity\tsports\t9\nhobby\tsports\t4\nfield\tbusiness\t7\n")
    (folder / "words.txt").write_text("sports,team,goal\nbusiness,company,profit\n")
    files = {"numberbatch": "vectors", "word-vectors": "vectors", "probase": "probase", "wordlist": "words"}
    training = {"prompt": {"epochs": 1}, "finetune": {"epochs": 1}}
    # In bfloat16, the tiny entailment model rounds by more than the checks allow.
    exact = {"nli": {"precision": "float32"}}
    return training | exact | {name: {"path": folder / f"{file}.txt"} for name, file in files.items()}


@pytest.mark.parametrize("offer", OFFERS, ids=lambda offer: offer.name)
def test_a_built_in_part_keeps_the_contract(offer, on_tiny_models, tables):
    if offer.name == "wordnet":
        pytest.importorskip("wn", reason="the wordnet extra is not installed")
    recipe = {"extends": on_tiny_models("match"), "knowledge": testing.ToySource(), "parts": tables}
    [built] = Blueprint(recipe, {offer.kind.key: offer.name}, []).assemble().stage(offer.kind)
    check = getattr(testing, f"check_{offer.kind.name.replace(' ', '_')}")

    if offer.kind == kinds.KNOWLEDGE:
        check(built.part, ["sports", "business"])
    elif offer.name in NEED_EXAMPLES:
        check(built.part, testing.toy_task(examples=True))
    else:
        check(built.part)


def test_there_are_built_in_parts_of_every_kind():
    assert {offer.kind for offer in OFFERS} == set(kinds.KINDS.values())
