import pytest

from potard import Potard, PotardError, score
from potard.batch.doubts import doubt
from potard.exams.formats import parse_exam
from potard.records import Answer
from tests.material import EXAM


def test_choices_are_marked_and_the_unanswered_count_as_wrong(tmp_path):
    # The keys of questions 1 to 4 are c, ad, d and ae.
    (tmp_path / "choices.txt").write_text("1;C\n2;a\n3;d|e\n4;\n")
    report = score(tmp_path / "choices.txt", EXAM)
    assert (report.questions, report.emr, report.hamming, report.exam_points) == (10, 10, 20, 15)
    assert report.unanswered == {"missing": 7}
    assert (report.by_type["single"].questions, report.by_type["single"].emr) == (3, 33.33)
    assert (report.by_answers[2].questions, report.by_answers[2].hamming) == (5, 10)
    assert report.count_accuracy == 10


def test_key_of_another_exam_is_refused(tmp_path):
    run = Potard(preset="quick").run(EXAM, tmp_path / "run", limit=1)
    with pytest.raises(PotardError, match="is not the run's"):
        score(run, parse_exam("Autre ?\nA. x\nB. y\nRéponse : A"))


@pytest.mark.parametrize(
    ("system", "emr", "hamming"),
    [("gpt-4-0314", 77.88, 87.99), ("llama2-70b-deft", 44.55, 66.86), ("bloomz-3b", 14.42, 24.86)],
)
def test_published_runs_get_their_published_scores(shared, system, emr, hamming):
    folder = shared / "exams/frenchmedmcqa"
    report = score(folder / f"published-dev/{system}.txt", folder / "dev.json")
    assert (report.questions, report.emr, report.hamming) == (312, emr, hamming)


def test_one_tick_that_is_surely_wrong_outranks_a_close_call():
    def answer(choice, *chances):
        return Answer(
            id="1",
            status="ok",
            choice=list(choice),
            probabilities=dict(zip("abc", chances, strict=True)),
        )

    key = frozenset("ab")
    assert doubt(answer("a", 0.6, 0.05, 0.4), key) == 0.95
    assert doubt(answer("abc", 0.9, 0.9, 0.55), key) == 0.55
    assert doubt(answer("ab", 0.6, 0.6, 0.4), key) == 0
