from dataclasses import dataclass, field

import numpy as np
import pytest

import zsc


@dataclass(frozen=True)
class Oracle:
    truth: dict
    rounds: list = field(default_factory=list)
    fails_at: int | None = None
    stops_at: int | None = None

    def answer(self, texts, task):
        self.rounds.append([])
        for text in texts:
            if len(self.asked) == self.fails_at:
                raise zsc.ZscError("The server has gone.")
            if len(self.asked) == self.stops_at:
                return
            self.rounds[-1].append(text)
            yield self.truth.get(text)

    @property
    def asked(self):
        return [text for texts in self.rounds for text in texts]


def test_the_teacher_is_asked_in_rounds_and_the_rest_is_learnt(pupil, jargon):
    truth, answers = jargon(), {}
    teacher = Oracle(truth)

    classifier = pupil(teacher=teacher, teacher_rows=45).fit([*truth, *truth, ""], answers=answers)

    assert list(map(len, teacher.rounds)) == [20, 20, 5]
    assert answers == {text: truth[text] for text in teacher.asked}
    assert len(answers) == 45
    assert classifier.score([*truth], truth.values()) == 1
    assert not classifier.estimate_.looks_random


def test_an_answered_row_keeps_its_answer_and_the_saved_model_needs_no_teacher(pupil, jargon, toy_plugin, tmp_path):
    texts = ["a late goal", *jargon(9)]
    pupil(teacher=Oracle(jargon(9) | {"a late goal": "money"})).fit(texts).save(tmp_path / "model")

    loaded = zsc.Classifier.load(tmp_path / "model", plugins=[toy_plugin])

    assert loaded.classify(texts[:1])[0].ranking[0] == ("money", 1.0)
    assert loaded.fit(texts).predict(texts[:1])[0] == "money"


def test_no_answer_is_lost_to_a_failure_and_none_is_asked_for_twice(pupil, jargon):
    truth, answers = jargon(), {}
    first, second, third = Oracle(truth, fails_at=27), Oracle(truth), Oracle(truth)

    with pytest.raises(zsc.ZscError, match="has gone"):
        pupil(teacher=first, teacher_rows=50).fit([*truth], answers=answers)
    assert list(answers) == first.asked
    for teacher in (second, third):
        pupil(teacher=teacher, teacher_rows=50).fit([*truth], answers=answers)

    assert (len(first.asked), len(second.asked), third.asked) == (27, 23, [])
    assert len(answers) == 50


def test_a_teacher_is_asked_about_a_notice_once_however_often_it_runs(pupil, jargon):
    notices = {f"Order {41000 + number} could not be processed.": "money" for number in range(200)}
    truth, answers = notices | jargon(30), {}

    for rows in (25, 100):
        pupil(teacher=Oracle(truth), teacher_rows=rows).fit([*truth], answers=answers)

    assert (len(answers), len(notices.keys() & answers)) == (31, 1)


def test_a_teacher_that_stops_ends_the_rounds(pupil, jargon):
    teacher = Oracle(jargon(), stops_at=7)

    assert pupil(teacher=teacher).fit([*jargon()]).estimate_.rows == 7
    assert len(teacher.rounds) == 1


def test_the_users_examples_are_not_asked_about_and_overrule_old_answers(pupil, jargon):
    truth = jargon(12)
    teacher, first = Oracle(truth), next(iter(truth))

    classifier = pupil(teacher=teacher).fit([*truth], ["food", "food"] + [None] * 10, answers={first: "MONEY"})

    assert sorted(teacher.asked) == sorted(list(truth)[2:])
    assert classifier.predict([first])[0] == "food"


def test_cannot_tell_is_kept_teaches_nothing_and_is_warned_of(pupil, jargon):
    texts, answers = list(jargon(30)), {}

    classifier = pupil(teacher=Oracle({})).fit(texts, answers=answers)

    assert answers == dict.fromkeys(texts)
    assert classifier.classify(texts) == pupil().fit(texts).classify(texts)
    assert "could not tell for 30 of 30" in classifier.warnings_[0]


def test_a_teacher_can_give_several_labels_or_the_catch_all(pupil):
    truth, answers = {"one": ["sport", "money"], "two": [], "three": "Other", "four": "food"}, {}

    classifier = pupil(teacher=Oracle(truth), multi_label=True, other="Other").fit([*truth], answers=answers)

    assert answers == {"one": ["sport", "money"], "two": ["Other"], "three": ["Other"], "four": ["food"]}
    assert list(map(set, classifier.predict([*truth]))) == [set(answers[text]) for text in truth]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (lambda texts: ["weather"] * len(texts), "the answer 'weather', which is no label's id"),
        (lambda texts: ["sport"], "1 answers for 2 texts"),
        (lambda texts: "sport", "a str, where a list of answers is expected"),
        (lambda texts: [["sport", "money"]] * 2, "several labels for one text"),
    ],
)
def test_a_wrong_reply_is_blamed_on_the_teacher(pupil, reply, message):
    class Careless:
        def answer(self, texts, task):
            return reply(texts)

    with pytest.raises(zsc.ZscError, match=f"The teacher Careless returned {message}"):
        pupil(teacher=Careless()).fit(["one", "two"])


def test_a_pipeline_can_teach_and_gets_the_settings_of_its_own_parts(pupil, tmp_path):
    (tmp_path / "words.txt").write_text("sport,scrum\nmoney,escrow\nfood,risotto\n")
    (tmp_path / "wise.toml").write_text('extends = "toy"\nknowledge = "wordlist"\n')
    truth = {"a scrum": "sport", "an escrow": "money", "some risotto": "food"}

    classifier = pupil(teacher=tmp_path / "wise.toml", settings={"wordlist.path": tmp_path / "words.txt"})

    assert classifier.fit([*truth]).score([*truth], truth.values()) == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"teacher": "nly"}, "No teacher or pipeline is named 'nly'. Did you mean 'nli'"),
        ({"teacher": "toy", "teacher_rows": 0}, "teacher_rows is 0"),
        ({"about": 7}, "`about` must be a text"),
    ],
)
def test_mistakes_are_refused(pupil, options, message):
    with pytest.raises(zsc.ZscError, match=message):
        pupil(**options).fit(["one"])


@dataclass(frozen=True)
class Watcher:
    """A clusterer that notes how many examples it is shown."""

    seen: list = field(default_factory=list)

    def fit(self, words, task, scores):
        self.seen.append(len(task.examples))
        return {}

    def load(self, state):
        return lambda texts, scores: scores


def test_a_plugin_whose_part_has_the_learners_name_does_not_get_in_its_way(pupil, toy_plugin, tmp_path):
    source = toy_plugin.read_text().replace(
        '{"thesaurus": Thesaurus}', '{"thesaurus": Thesaurus, "residual": Thesaurus}'
    )
    (tmp_path / "older.py").write_text(source)

    assert pupil(plugins=[tmp_path / "older.py"]).fit(["a goal", "a loan"], ["sport", None]).estimate_.rows == 1


def test_a_printed_classifier_shows_no_password():
    shown = repr(zsc.Classifier(["a", "b"], settings={"chat.url": "http://ann:s3cret@127.0.0.1/v1"}))

    assert "127.0.0.1/v1" in shown
    assert "s3cret" not in shown


def test_a_learner_that_makes_way_is_not_said_to_be_missing(pupil, jargon):
    class Tuned(Watcher):
        needs_examples = True

    classifier = pupil(teacher=Oracle(jargon(6)), settings={"clusterer": Tuned()}).fit([*jargon(6)])

    assert classifier.warnings_ == []


@dataclass(frozen=True)
class Picky(Watcher):
    """A clusterer for which no label fits a text about the weather."""

    gives_fits = True

    def load(self, state):
        def picky(texts, scores):
            fitting = np.array([["rain" not in text] for text in texts])
            return zsc.Scores(scores.logits, fitting.repeat(scores.logits.shape[1], axis=1))

        return picky


def test_a_teaching_pipeline_abstains_too(pupil):
    teacher, answers = {"extends": "toy", "clusterer": Picky()}, {}

    pupil(teacher=teacher, abstain=True).fit(["a goal", "a loan", "some rain"], answers=answers)

    assert answers == {"a goal": "sport", "a loan": "money", "some rain": None}


def test_a_teaching_pipeline_that_can_only_give_one_label_is_warned_of(pupil):
    teacher = {"extends": "toy", "scorer": "anchors", "clusterer": "none"}

    classifier = pupil(teacher=teacher, multi_label=True).fit(["a goal", "a loan"])

    assert "only ranks the labels" in classifier.warnings_[0]


@pytest.mark.parametrize(
    ("answers", "message"),
    [("answers.csv", "zsc.AnswersFile"), ({"a goal": "sprot"}, "answer for 'a goal' has the label 'sprot'")],
)
def test_unfit_answers_are_refused(pupil, answers, message):
    with pytest.raises(zsc.ZscError, match=message):
        pupil().fit(["a goal"], answers=answers)


@dataclass(frozen=True)
class Witness:
    told: list

    def fit(self, words, task, scores):
        self.told[:] = task.model_labelled
        return {}

    def load(self, state):
        return lambda texts, scores: scores


class ModelOracle(Oracle):
    is_model = True


@pytest.mark.parametrize(
    ("teacher", "expected"),
    [
        (None, ["a bank"]),
        (Oracle({"a stew": "food"}), ["a bank"]),
        (ModelOracle({"a stew": "food"}), ["a bank", "a loan", "a stew"]),
    ],
)
def test_the_learner_is_told_which_examples_a_model_labelled(pupil, teacher, expected):
    witness, replied = Witness([]), {"a goal": "money", "a loan": "food", "a bank": "money"}
    classifier = pupil(teacher=teacher, settings={"learner": witness})

    classifier.fit(
        [*replied, "a stew"], ["sport", None, None, None], answers={"a loan": "money"}, model_answers=replied
    )

    assert witness.told == expected
    assert list(classifier.predict([*replied])) == ["sport", "money", "money"]
