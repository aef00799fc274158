import io
from dataclasses import replace

import pytest

import zsc
from zsc import testing
from zsc.contract import kinds
from zsc.contract.kinds import CLEANER, ENCODER, SCORING
from zsc.parts.options import options_of
from zsc.parts.registry import Registry
from zsc.recipes.resolving import assemble

OFFERS = [offer for offers in Registry().parts.values() for offer in offers if offer.plugin.built_in]
TOY = testing.toy_task()
TASKS = {
    "finetune": testing.toy_task(examples=True),
    "ordinal": replace(TOY, labels=TOY.labels[:2], scale=tuple(TOY.ids[:2])),
    "yes-or-no": replace(TOY, labels=TOY.labels[:2], question=TOY.ids[0]),
}


@pytest.mark.parametrize("offer", OFFERS, ids=lambda offer: offer.name)
def test_a_built_in_part_keeps_the_contract(offer, on_tiny_models, small_tables, chat_server, monkeypatch):
    if offer.name == "wordnet":
        pytest.importorskip("wn", reason="the wordnet extra is not installed")
    monkeypatch.setattr("sys.stdin", io.StringIO("sports\n" * 22))
    tables = small_tables | {"chat": {"url": chat_server.url, "model": "stand-in"}}
    recipe = {"extends": on_tiny_models("match"), "knowledge": testing.ToySource(), "parts": tables}
    [built] = assemble(recipe, {offer.kind.key: offer.name}, []).stage(offer.kind)
    check = getattr(testing, f"check_{offer.kind.name.replace(' ', '_')}")

    if offer.kind == kinds.KNOWLEDGE:
        check(built.part, ["sports", "business"])
    elif offer.name in TASKS:
        check(built.part, TASKS[offer.name])
    else:
        check(built.part)


def test_there_are_built_in_parts_of_every_kind():
    assert {offer.kind for offer in OFFERS} == set(kinds.KINDS.values())


def test_every_part_that_reads_a_text_has_fixed_options():
    reading = CLEANER, ENCODER, *SCORING, kinds.SENTIMENT
    parts = [one for own in Registry().parts.values() for one in own if one.kind in reading and options_of(one.value)]

    assert [one.name for one in parts if one.plugin.built_in and not zsc.Traits.of(one.value).fixed_options] == []
