import pickle
import random
import zlib
from dataclasses import dataclass

import numpy as np
import pytest

import zsc
from zsc.model import model_in_use
from zsc.model.fitting import distillation as tutoring
from zsc.model.fitting.deferral import deferral_rule
from zsc.model.labeller import model_of
from zsc.model.predicting.cascade import Guesses
from zsc_plugins.standard.learning.ngrams import Ngrams

WORDS = {"sport": ["goal", "match", "sport"], "money": ["bank", "loan", "money"]}
FILLERS = ["the", "a", "new", "big", "old", "today", "again", "late"]


@pytest.fixture(autouse=True)
def small_is_large(monkeypatch):
    monkeypatch.setattr(tutoring, "LARGE_ROWS", 600)
    monkeypatch.setattr(tutoring, "_LESSON_ROWS", 300)
    monkeypatch.setattr(Ngrams, "examples_wanted", 0)


def texts(count=1200, seed=0):
    """Most are about one label and a tenth about neither. In a tenth, only counting decides, which `ngrams` cannot."""
    dice = random.Random(seed)

    def text(number):
        kind, (first, second) = dice.random(), dice.sample(list(WORDS.values()), 2)
        topic = [] if kind < 0.1 else dice.sample(first, 2) if kind < 0.9 else [first[0], first[0], second[0]]
        words = [*topic, *dice.sample(FILLERS, 3), f"n{seed}x{number}"]
        return " ".join(dice.sample(words, len(words)))

    return list(map(text, range(count)))


@pytest.fixture
def cascade(toy):
    def classifier(settings=(), **options):
        settings = {"students": "ngrams", "bag.width": 2**14, **dict(settings)}
        return toy(settings=settings, **{"progress": False, "cache": False} | options)

    return classifier


def share_by_students(predictions):
    return np.mean([one.student is not None for one in predictions])


def agreement(predictions, others):
    return np.mean([one.labels == other.labels for one, other in zip(predictions, others, strict=True)])


def test_the_full_pipeline_reads_only_its_sample_and_the_rows_that_are_handed_back(cascade, tmp_path):
    log = tmp_path / "read.txt"
    predictions = cascade({"bag.log": log}).fit(texts()).classify(texts())

    read = set(log.read_text().splitlines())
    assert 0.5 < share_by_students(predictions) <= 0.75
    assert [text in read for text in texts()] == [one.student is None for one in predictions]


def test_the_answers_are_nearly_those_of_a_thorough_run(cascade):
    clear = [text for text in texts() if len(text.split()) > 4]
    quick, thorough = (cascade(thorough=flag).fit(texts()).classify(clear) for flag in (False, True))

    assert agreement(quick, thorough) > 0.98
    assert share_by_students(thorough) == 0


def test_a_small_file_has_no_students(cascade):
    assert share_by_students(cascade().fit(texts(599)).classify(texts(seed=1))) == 0


def test_a_file_with_few_rows_for_each_label_has_no_students(cascade):
    labels = [*WORDS, *FILLERS[:4]]
    assert share_by_students(cascade(labels=labels).fit(texts()).classify(texts(seed=1))) == 0


@dataclass(frozen=True)
class Whimsical:
    """Goes by a checksum of the whole text, which no student can learn."""

    def fit(self, words, task):
        return {"rows": len(task.texts)}

    def load(self, state):
        return lambda texts: zsc.Scores(5.0 * np.eye(2)[[zlib.adler32(text.encode()) % 2 for text in texts]])


def test_where_no_student_can_follow_the_pipeline_it_is_fitted_to_every_text(toy):
    classifier = toy(settings={"students": "ngrams", "scorer": Whimsical()}, progress=False).fit(texts())
    assert share_by_students(classifier.classify(texts(seed=1))) == 0
    assert model_of(classifier).states["Whimsical-1"] == {"rows": 1200}


def test_a_weak_student_helps_only_beyond_the_rows_that_were_drawn(cascade, monkeypatch):
    monkeypatch.setattr(tutoring, "_WORTH_A_SMALL_FIT", 1.01)
    whole, drawn = (cascade(fit_rows=rows).fit(texts()).classify(texts()) for rows in (20_000, 900))
    assert share_by_students(whole) == 0
    assert 0.15 < share_by_students(drawn) <= 0.25


@dataclass(frozen=True)
class Guessing:
    """A student that learns nothing."""

    def fit(self, words, task, scores):
        return {}

    def load(self, state):
        return lambda texts, earlier: earlier


@dataclass(frozen=True)
class Unavailable(Guessing):
    def model_info(self):
        raise zsc.ZscError("It cannot be downloaded.")

    def fit(self, words, task, scores):
        return self.model_info()


def test_a_later_rival_is_tried_only_if_the_earlier_one_answers_too_few_rows(cascade):
    for students in [Guessing(), "ngrams"], ["ngrams", Unavailable()]:
        answers = cascade({"students": students}).fit(texts()).classify(texts(seed=1))
        assert {one.student for one in answers} - {None} == {"ngrams"}
    with pytest.raises(zsc.ZscError, match="cannot be downloaded"):
        cascade({"students": [Guessing(), Unavailable()]}).fit(texts())


def test_a_student_learns_from_the_rows_that_it_hands_back(toy, monkeypatch):
    class Codes(Whimsical):
        def load(self, state):
            return lambda texts: zsc.Scores(5.0 * np.eye(2)[[int(text.split()[1][4:]) % 2 for text in texts]])

    def share_of_new_rows():
        # Most rows have one of ten codes. The lesson can show only a few of the other 200.
        file = [f"the code{row % 10 if row % 3 else 10 + row // 3 % 200} {row}" for row in range(2600)]
        classifier = toy(settings={"students": "ngrams", "scorer": Codes()}, progress=False).fit(file[:2000])
        return share_by_students(classifier.classify(file[2000:]))

    practised = share_of_new_rows()
    monkeypatch.setattr(tutoring._Course, "practised", lambda course, texts: course._tier)
    assert practised > share_of_new_rows() + 0.1


def test_the_less_a_student_agrees_the_more_it_hands_back():
    def least_lead(noise):
        dice = np.random.default_rng(0)
        truth = dice.normal(0, 3, 2000)
        teacher, student = (1 / (1 + np.exp(np.outer(own, [1, -1]))) for own in (truth, dice.normal(truth, noise)))
        given = teacher == teacher.max(axis=1, keepdims=True)
        return deferral_rule(Guesses(student, np.ptp(student, axis=1)), teacher, given)["least_lead"]

    assert least_lead(0.3) < least_lead(1) < least_lead(2)


def test_an_answer_depends_neither_on_its_neighbours_nor_on_the_chunk_size(cascade, monkeypatch):
    classifier, new = cascade().fit(texts()), [*texts(200, seed=1), *STRANGE]
    together = classifier.classify(new)

    assert 0 < share_by_students(together) < 1
    assert [classifier.classify([text])[0] for text in new] == together
    monkeypatch.setattr(model_in_use, "_CHUNK_ROWS", 7)
    assert classifier.classify(new[::-1]) == together[::-1]


def test_a_students_confidence_is_what_the_full_pipeline_would_give(cascade):
    classifier, new = cascade().fit(texts()), texts(seed=1)
    quick = classifier.classify(new)
    thorough = classifier.set_params(thorough=True).classify(new)

    pairs = np.array(
        [(one.confidence, full.confidence) for one, full in zip(quick, thorough, strict=True) if one.student]
    )
    assert pairs[:, 0].mean() == pytest.approx(pairs[:, 1].mean(), abs=0.02)
    np.testing.assert_allclose(classifier.set_params(thorough=False).predict_proba(new).sum(axis=1), 1)


@pytest.mark.parametrize("rule", [{"multi_label": True}, {"abstain": True}, {"other": "Other"}], ids=str)
@pytest.mark.parametrize("student", ["ngrams", "residual"])
def test_a_text_that_needs_several_labels_or_none_gets_them(cascade, rule, student):
    settings = {"students": student} | ({"residual.encoders": "bag", "bag.width": 512} if student == "residual" else {})
    classifier, new = cascade(settings, **rule).fit(texts()), texts(seed=1)
    quick = classifier.classify(new)
    thorough = classifier.set_params(thorough=True).classify(new)

    special = [row for row, one in enumerate(thorough) if len(one.labels) != 1 or one.label == "Other"]
    assert len(special) > 50
    assert agreement([quick[row] for row in special], [thorough[row] for row in special]) > 0.7
    assert agreement(quick, thorough) > 0.96
    assert share_by_students(quick) > 0.4


def test_a_rule_that_the_students_were_not_taught_sends_every_row_to_the_full_pipeline(cascade, capsys):
    classifier = cascade().fit(texts()).set_params(abstain=True, progress=True)
    predictions = classifier.classify(texts(seed=1))

    assert share_by_students(predictions) == 0
    assert None in {one.label for one in predictions}
    assert "the full pipeline reads all the rows" in capsys.readouterr().err


def test_examples_keep_their_labels_and_teach_the_students_what_the_file_hardly_shows(cascade):
    examples = {f"goal match refund {word}": "money" for word in FILLERS} | {
        f"goal match {word}": "sport" for word in FILLERS
    }
    classifier = cascade({"learner": "residual", "bag.width": 512})
    classifier.fit([*texts(), *examples], [None] * 1200 + list(examples.values()))

    example, *new = classifier.classify(["goal match refund the", *(f"refund goal match x{n}" for n in range(5))])
    assert (example.label, example.confidence, example.student) == ("money", 1, None)
    assert {one.label for one in new} == {"money"}


def test_a_teacher_is_asked_about_texts_that_the_pipeline_reads_anyway(cascade, tmp_path):
    class Sporting:
        def answer(self, texts, task):
            return ["sport" if "goal" in text or "match" in text else "money" for text in texts]

    settings = {"learner": "residual", "bag.width": 512, "bag.log": tmp_path / "read.txt"}
    classifier = cascade(settings, teacher=Sporting(), teacher_rows=20).fit(texts())
    read = set((tmp_path / "read.txt").read_text().splitlines())
    assert 300 <= len(read & set(texts())) < 330
    assert share_by_students(classifier.classify(texts(seed=1))) > 0.3


def test_a_student_hands_back_what_would_be_withheld_for_its_confidence(cascade):
    classifier, new = cascade().fit(texts()), [*texts(300, seed=1), "goal match sport goal"]
    for least in 0.8, 0.87, 0.95:
        predictions = classifier.set_params(min_confidence=least).classify(new)
        assert all(one.label for one in predictions if one.student)
        assert predictions[-1].label == "sport"


def test_equal_leads_are_not_all_trusted_for_the_sake_of_a_few():
    teacher = np.eye(2)[np.arange(1000) % 20 // 19]
    assert deferral_rule(Guesses(np.eye(2)[[0] * 1000], np.ones(1000)), teacher, teacher > 0) is None


def test_a_students_runner_up_is_the_label_that_its_teacher_mixes_up(toy):
    class Siblings(Whimsical):
        def load(self, state):
            table = np.kron(np.eye(2), [[6.0, 4.0], [4.0, 6.0]])
            return lambda texts: zsc.Scores(table[["abcd".index(text[0]) for text in texts]])

    file = [f"{'abcd'[row % 4]} n{row}" for row in range(1000)]
    classifier = toy(list("abcd"), settings={"students": "ngrams", "scorer": Siblings()}, progress=False).fit(file)
    answers = classifier.classify([f"{label} n5000" for label in "abcd"])
    assert [one.runner_up for one in answers] == list("badc")
    assert share_by_students(answers) == 1


def test_a_saved_or_pickled_model_keeps_its_students(cascade, toy_plugin, tmp_path):
    classifier, new = cascade().fit(texts()), texts(300, seed=1)
    classifier.save(tmp_path / "model")
    saved = zsc.SavedModel(tmp_path / "model", plugins=[toy_plugin])

    assert share_by_students(classifier.classify(new)) > 0.5
    assert saved.classify(new) == pickle.loads(pickle.dumps(classifier)).classify(new) == classifier.classify(new)
    saved.thorough = True
    assert share_by_students(saved.classify(new)) == 0


def test_a_students_answer_is_explained_by_that_student(cascade, tmp_path):
    log = tmp_path / "read.txt"
    classifier = cascade({"bag.log": log}).fit(texts())
    log.unlink()
    explanation = classifier.explain("the old bank loan today")

    assert explanation.label == "money"
    assert {word.text for word in explanation.words[:2]} == {"bank", "loan"}
    assert not log.exists()


def test_the_command_says_how_many_rows_each_tier_answered(zsc_command, toy_plugin, tmp_path):
    (tmp_path / "in.csv").write_text("\n".join(["text", *texts()]))
    run = ["run", "in.csv", "--labels", "sport,money", "--pipeline", "toy", "--plugin", toy_plugin, "-o", "out.csv"]
    said = zsc_command(*run, "--set", "students=ngrams", "--save", "model").stderr
    predictions = zsc.SavedModel("model", plugins=[toy_plugin]).classify(texts())
    quick = sum(one.student == "ngrams" for one in predictions)

    assert f"The full pipeline answered {1200 - quick} rows, and its quick students the rest: ngrams {quick}." in said
    assert "answered" not in zsc_command(*run, "--set", "students=ngrams", "--thorough").stderr
    assert "answered" not in zsc_command("predict", "model", "in.csv", "--plugin", toy_plugin, "--thorough").stderr


STRANGE = [
    "xkcd qwrtz goal zzxv plmk",
    "die Bank hat geschlossen loan",
    "银行 贷款 已经 批准 bank",
    "jjjj kkkk match hhhh",
]


def test_gibberish_and_other_languages_are_handed_back_though_they_hold_a_telling_word(cascade):
    classifier = cascade().fit(texts())

    assert share_by_students(classifier.classify(STRANGE)) == 0
    assert share_by_students(classifier.classify(texts(seed=1))) > 0.7


def test_texts_that_the_teacher_cannot_read_stay_unfamiliar_however_many_the_lesson_has(toy):
    class English(Whimsical):
        def load(self, state):
            def score(texts):
                logits = 5.0 * np.eye(2)[[int("goal" in text) for text in texts]]
                logits *= [["nicht" not in text] for text in texts]
                return zsc.Scores(logits, logits > 0)

            return score

    german = [f"leider nicht zufrieden gewesen {number}" for number in range(400)]
    classifier = toy(settings={"students": "ngrams", "scorer": English()}, progress=False).fit(texts() + german[:300])

    assert share_by_students(classifier.classify(german[300:])) == 0
    assert share_by_students(classifier.classify(texts(seed=1))) > 0.9


@pytest.mark.parametrize("in_lesson", [0, 3, 25])
def test_a_rare_class_is_handed_back_though_its_loss_is_small_for_the_file(in_lesson):
    dice = np.random.default_rng(0)

    def guesses(truth):
        # The student takes the third class for the first, only less surely.
        logits = np.array([[4, 0, 0], [0, 4, 0], [2, 0, 0]])[truth] + dice.normal(0, 0.3, (len(truth), 3))
        probabilities = zsc.Scores(logits).probabilities
        return Guesses(probabilities, np.diff(np.sort(probabilities))[:, -1])

    truth = np.repeat([0, 1, 2], [2000, 2000, in_lesson])
    lesson = guesses(truth)
    # One hard text that the student gets right lowers the lead that it needs.
    lesson.probabilities[0], lesson.leads[0] = [0.4, 0.3, 0.3], 0.1
    trust = deferral_rule(lesson, np.eye(3)[truth], np.eye(3, dtype=bool)[truth])

    def answered(column):
        return guesses([column] * 500).are_sure(trust["least_lead"], trust["least_margins"]).mean()

    assert answered(2) < 0.15
    assert answered(0) > 0.85
