import os
import random
import runpy
import string
import threading
from pathlib import Path

import pytest

import zsc

SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    """One cache for the whole test run, so that each model is converted once."""
    os.environ["ZSC_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))
    os.environ["XDG_STATE_HOME"] = str(tmp_path_factory.mktemp("state"))
    os.environ["ZSC_WORKSPACES_DIR"] = str(tmp_path_factory.mktemp("workspaces"))


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the folder ../shared, with the public data sets, is absent")
    return SHARED


def save_tiny_model(folder, model_class, seed=0, **config):
    """A two-layer BERT or T5 with random weights, whose words are those of the background texts."""
    import torch
    import transformers

    words = {word for text in zsc.background_texts() for word in text.lower().split() if word.isalpha()}
    words |= {"sport", "sports", "business", "politics", "technology", "topic", "text", "news", "such", "any"}
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *sorted(words | set(letters + string.punctuation))]
    pieces += [f"##{letter}" for letter in letters]
    tokenizer = transformers.BertTokenizer(vocab={piece: index for index, piece in enumerate(pieces)})
    tokenizer.save_pretrained(folder)
    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    if model_class.startswith("T5"):
        sizes = {"d_model": 32, "d_ff": 64, "d_kv": 16, "num_layers": 2, "num_heads": 2}
        settings = transformers.T5Config(vocab_size=len(pieces), decoder_start_token_id=0, **sizes)
    else:
        settings = transformers.BertConfig(vocab_size=len(pieces), initializer_range=0.2, **sizes, **config)
    getattr(transformers, model_class)(settings).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def make_tiny_model():
    return save_tiny_model


@pytest.fixture(scope="session")
def tiny_sentence(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("sentence"), "BertModel")


@pytest.fixture(scope="session")
def tiny_mask(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("mask"), "BertForMaskedLM")


@pytest.fixture(scope="session")
def tiny_nli(tmp_path_factory):
    verdicts = dict(enumerate(["contradiction", "neutral", "entailment"]))
    names = {"id2label": verdicts, "label2id": {name: column for column, name in verdicts.items()}}
    return save_tiny_model(tmp_path_factory.mktemp("nli"), "BertForSequenceClassification", **names)


@pytest.fixture(scope="session")
def tiny_t5(tmp_path_factory):
    return save_tiny_model(tmp_path_factory.mktemp("t5"), "T5ForConditionalGeneration")


@pytest.fixture(scope="session")
def tiny_settings(tiny_sentence, tiny_mask):
    """Tables that point the encoders at the tiny models."""
    sentence, mask = {"model": str(tiny_sentence)}, {"model": str(tiny_mask)}
    return {"sentence": sentence, "sentence-small": sentence, "mask": mask, "contextual": mask}


@pytest.fixture(scope="session")
def on_tiny_models(tiny_settings, tiny_nli, tiny_t5):
    """Gives a pipeline's recipe with every model swapped for a tiny one."""
    backbone = {"use": "sentence", **tiny_settings["sentence"]}
    classifier = {"use": "contextual", **tiny_settings["mask"]}
    parts = tiny_settings | {"nli": {"model": str(tiny_nli)}, "backbone": backbone, "classifier": classifier}
    parts["multiple-choice"] = parts["reply"] = {"model": str(tiny_t5), "precision": "float32"}

    def recipe(pipeline):
        # A second `extends` makes the tables inherited, so those that the pipeline does not use are ignored.
        return {"extends": {"extends": pipeline, "parts": parts}}

    return recipe


@pytest.fixture(scope="session")
def small_tables(tmp_path_factory):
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


@pytest.fixture(scope="session")
def toy_plugin():
    return Path(__file__).parent / "fixtures" / "toy_plugin.py"


@pytest.fixture
def toy(toy_plugin):
    """Makes classifiers for the labels `sport` and `money` that need no model."""

    def classifier(labels=("sport", "money"), **options):
        return zsc.Classifier(labels, **{"pipeline": "toy", "plugins": [toy_plugin]} | options)

    return classifier


@pytest.fixture
def zsc_command(tmp_path, monkeypatch):
    """Runs `zsc` in this process, in an empty folder."""
    from click.testing import CliRunner

    from zsc.cli import cli

    monkeypatch.chdir(tmp_path)
    return lambda *arguments, **options: CliRunner().invoke(
        cli, [*map(str, arguments)], catch_exceptions=False, **options
    )


@pytest.fixture
def start_chat_server(monkeypatch):
    monkeypatch.delenv("ZSC_CHAT_KEY", raising=False)
    stand_in = runpy.run_path(Path(__file__).parent / "fixtures" / "chat_stand_in.py")["ChatStandIn"]
    started = []

    def start():
        started.append(stand_in())
        threading.Thread(target=started[-1].serve_forever, args=[0.01], daemon=True).start()
        return started[-1]

    yield start
    for server in started:
        server.shutdown()
        server.server_close()


@pytest.fixture
def chat_server(start_chat_server):
    return start_chat_server()


JARGON = {
    "sport": ["scrum", "wicket", "birdie", "slalom", "dribble", "volley"],
    "money": ["escrow", "coupon", "ledger", "annuity", "arrears", "invoice"],
    "food": ["risotto", "saffron", "brioche", "tagine", "sorbet", "gnocchi"],
}


@pytest.fixture(scope="session")
def jargon():
    """Makes a dictionary from text to label. Only one text in three names its label, so the rest must be learnt."""

    def texts(count=150, labels=tuple(JARGON), seed=0):
        dice, found = random.Random(seed), {}
        for number in range(count):
            label = labels[number % len(labels)]
            words = [*dice.sample(JARGON[label], 3), *[label] * (dice.random() < 1 / 3)]
            found[f"{' '.join(words)} n{seed}x{number}"] = label
        return found

    return texts


@pytest.fixture
def pupil(toy):
    """Makes classifiers for the texts of `jargon`, which have a learner and need no model."""

    def classifier(labels=tuple(JARGON), settings=(), **options):
        settings = {"learner": "residual", "bag.width": 256, **dict(settings)}
        return toy(labels, settings=settings, progress=False, cache=False, **options)

    return classifier


@pytest.fixture(scope="session")
def mood_plugins(toy_plugin):
    return [toy_plugin, toy_plugin.with_name("mood_plugin.py")]


@pytest.fixture
def moody(toy, mood_plugins):
    """Makes toy classifiers with `sentiment`, for which "superb" is positive and "awful" negative."""
    return lambda **options: toy(pipeline="moody", plugins=mood_plugins, **{"sentiment": True} | options)
