"""What the core makes of labels that are a scale or a question, seen through a scorer that records its task."""

from dataclasses import dataclass, field

import numpy as np
import pytest

import zsc


@dataclass(frozen=True)
class Recording:
    tasks: list = field(default_factory=list)

    reads_axes = gives_fits = True

    def fit(self, words, task):
        self.tasks.append(task)
        return {"labels": len(task.labels)}

    def load(self, state):
        def score(texts):
            logits = np.zeros((len(texts), state["labels"]))
            return zsc.Scores(logits, logits == 0)

        return score


@pytest.fixture
def task_for(toy):
    def task(labels, y=None, **options):
        scorer = Recording()
        toy(labels.split(",") if isinstance(labels, str) else labels, settings={"scorer": scorer}, **options).fit(
            ["a"], y
        )
        return scorer.tasks[0]

    return task


@pytest.mark.parametrize(
    ("labels", "question"),
    [
        ("urgent", "urgent"),
        ("not urgent", "urgent"),
        ("Not Urgent,Urgent", "Urgent"),
        ("spam,non-spam", "spam"),
        ("is_bug,not_is_bug", "is_bug"),
        ("complaint,not a complaint", "complaint"),
        ("a refund,not a refund", "a refund"),
        ("toxic,nontoxic", "toxic"),
        ("refund,no refund", "refund"),
        ("damaged,not received", None),
        ("notes,es", None),
    ],
)
def test_a_label_and_its_negation_are_a_question(task_for, labels, question):
    assert task_for(labels).question == question


def test_a_single_label_gets_its_negation(task_for):
    assert task_for("urgent").ids == ["not urgent", "urgent"]


def test_a_negation_among_more_labels_is_warned_of(task_for):
    with pytest.warns(zsc.ZscWarning, match="other='not spam'"):
        assert task_for("spam,not spam,phishing").question is None


def test_a_scorer_that_reads_only_topics_is_warned_of(toy):
    with pytest.warns(zsc.ZscWarning, match="'overlap' reads both labels as topics"):
        toy(["sport"]).fit(["a goal"])


@pytest.mark.parametrize(
    ("about", "subject"),
    [
        ("Is this text about sports?", "sports"),
        ("Is this about Amazon.com?", "Amazon.com"),
        ("Is it about the U.S. election (e.g. polls at 5.30)?", "the U.S. election (e.g. polls at 5.30)"),
        ("Is it urgent?", "urgent"),
        ("Is this spam?", "spam"),
        ("Is the delivery late?", "the delivery late"),
        ("Tickets of a web shop. Is the customer asking for a refund?", "asking for a refund"),
        ("Does the review mention the price?", "the price"),
        ("News. Yes means that the article is about sport, and no that it is not.", "sport"),
        ("whether the customer wants to cancel", "wants to cancel"),
        ("complaints about delivery", "complaints about delivery"),
    ],
)
def test_yes_and_no_take_their_meaning_from_about(task_for, about, subject):
    task = task_for("Yes,No", about=about)

    assert (task.question, task.labels[1].names) == ("Yes", (subject,))


@pytest.mark.parametrize("labels", ["yes,no", "FALSE,TRUE"])
def test_yes_and_no_need_about_or_examples(task_for, labels):
    with pytest.raises(zsc.ZscError, match="about="):
        task_for(labels)
    assert task_for(labels, y=[labels.partition(",")[0]]).question is None


def test_about_is_the_question_for_described_answers_too(task_for):
    labels = [zsc.Label("yes", description="It is"), zsc.Label("no", description="It is not")]

    assert task_for(labels, about="Is it billing?").question == "yes"


def test_yes_and_no_that_are_not_read_as_a_question_say_so(task_for):
    with pytest.warns(zsc.ZscWarning, match="give only those two"):
        task_for("yes,no,unsure", about="Is it billing?")
    with pytest.raises(zsc.ZscError, match="Leave out `scale`"):
        task_for("yes,no", about="Is it billing?", scale=True)


def test_a_list_with_the_wrong_separator_is_no_single_label(task_for):
    with pytest.raises(zsc.ZscError, match="Put commas between the labels"):
        task_for("billing;delivery")


def test_a_fitted_scale_refuses_several_labels(toy):
    fitted = toy(["mild", "dire"], settings={"scorer": Recording()}, scale=True).fit(["a"])

    with pytest.raises(zsc.ZscError, match="only one place on a scale"):
        fitted.set_params(multi_label=True).predict(["a"])


def test_eval_needs_the_order_of_a_scale(zsc_command, tmp_path):
    (tmp_path / "in.csv").write_text("text,label\nfine,so-so\nawful,very bad\n")

    assert "Give them with --labels" in zsc_command("eval", "in.csv", "--scale").stderr


def test_a_scale_keeps_the_order_given(task_for):
    assert task_for("mild,bad,dire", scale=True).scale == ("mild", "bad", "dire")
    assert task_for("bad,good,great,very good", scale=True).scale[-1] == "very good"


@pytest.mark.parametrize(
    "labels",
    [
        "negative,neutral,positive",
        "very negative,negative,neutral,positive,very positive",
        "1 star,3 stars,5 stars",
        "one star,two stars,three stars",
        "★,★★,★★★",
        "★☆☆,★★☆,★★★",
        "⭐️,⭐️⭐️,⭐️⭐️⭐️",
        "1-star,2-star,3-star",
        "1 Stern,2 Sterne,3 Sterne",
        "Strongly disagree,Disagree,Neither agree nor disagree,Agree",
        "1 = very poor,2,3,4 (excellent)",
        "not urgent,somewhat urgent,very urgent",
        "Not at all satisfied,Slightly satisfied,Very satisfied",
        "low risk,medium risk,high risk",
        "rating 1,rating 2,rating 3",
        "very poor,poor,acceptable,good",
        "sehr negativ,negativ,neutral,positiv",
    ],
)
def test_a_scale_is_recognised_in_any_order(task_for, labels, capsys):
    steps = labels.split(",")
    mixed = [steps[1], steps[0], *steps[2:]]

    assert list(task_for(mixed).scale) == steps
    assert "read as a scale" in capsys.readouterr().err
    assert task_for(mixed, scale=False).scale == task_for(mixed, multi_label=True).scale == ()
    with pytest.raises(zsc.ZscError, match="must be in order"):
        task_for(mixed, scale=True)


@pytest.mark.parametrize("labels", ["one star,two stars,three stars", "★,★★,★★★", "1 to 3 stars"])
@pytest.mark.parametrize("scale", [None, True])
def test_stars_are_named_alike_however_they_are_written(task_for, labels, scale):
    task = task_for(labels, scale=scale)

    assert [task.labels[task.ids.index(step)].names for step in task.scale] == [("1 star",), ("2 stars",), ("3 stars",)]


@pytest.mark.parametrize("labels", ["1-5", "1,2,3,4,5"])
def test_bare_numbers_need_to_be_explained(task_for, labels):
    with pytest.raises(zsc.ZscError, match="add scale=True"):
        task_for(labels)
    assert task_for(labels, scale=True).scale == ("1", "2", "3", "4", "5")
    assert task_for(labels, y=["2"]).scale == ()


@pytest.mark.filterwarnings("error::zsc.ZscWarning")
@pytest.mark.parametrize(
    "labels",
    [
        "negative,positive",
        "good,bad,billing",
        "low battery,high price,average",
        "1. billing,2. delivery,3. login",
        "team 1,team 2,team 3",
        "404,500,503",
        [zsc.Label(code, description=f"topic {code}") for code in "123"],
    ],
)
def test_other_labels_are_no_scale(task_for, labels):
    assert task_for(labels).scale == ()


@pytest.mark.parametrize(
    ("ids", "descriptions", "question"),
    [
        (("yes", "no"), ("The text is about billing", "The text is not about billing"), "yes"),
        (("true", "false"), ("billing", "Anything else"), "true"),
        (("in", "out"), ("It is about billing", "It isn't about billing"), "in"),
        (("yes", "no"), ("billing", "delivery"), None),
        (("in", "out"), ("billing", "The parcel has not come"), None),
    ],
)
def test_a_description_that_denies_the_other_makes_a_question(task_for, ids, descriptions, question):
    task = task_for([zsc.Label(one, description=text) for one, text in zip(ids, descriptions, strict=True)])

    assert task.question == question
    assert not question or task.labels[task.ids.index(question)].names == ("billing",)


@pytest.mark.parametrize("labels", ["one,two,three", "1.0,2.0,3.0"])
def test_numbers_are_bare_however_they_are_written(task_for, labels):
    with pytest.raises(zsc.ZscError, match="bare numbers"):
        task_for(labels)


def test_two_ratings_are_a_scale_and_a_way_out_is_no_step(task_for):
    task = task_for("5 stars,1 star,N/A")

    assert (task.scale, task.other) == (("1 star", "5 stars"), "N/A")
    assert task_for("billing,delivery,N/A").other is None


def test_a_catch_all_beside_one_label_makes_a_question(task_for):
    assert task_for("billing,Other").question == "billing"


def test_a_scale_that_cannot_be_read_is_refused(toy, task_for):
    with pytest.raises(zsc.ZscError, match=r"'scorer': 'blend', 'blend.scorers': 'overlap'"):
        toy(scale=True).fit(["a goal"])
    with pytest.raises(zsc.ZscError, match="only one place on a scale"):
        task_for("low,high", scale=True, multi_label=True)
