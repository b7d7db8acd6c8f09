"""Fits the shipped answer-count classifier: `python -m potard.training.answer_count TRAIN`."""

import sys
from collections import Counter

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from potard.exams.formats import read_exam
from potard.exams.question import Exam
from potard.exams.scoring import interval, percent
from potard.tools.answer_count import WEIGHTS_FILE, chance_of_one, features
from potard.tools.linear import ship
from potard.tools.question_type import detect

# Rarer words name a subject rather than a way of asking.
_LEAST_QUESTIONS = 8
_CHOSEN_BY_CROSS_VALIDATION = {"C": 3, "class_weight": {False: 1, True: 1.6}}


def fit(exam: Exam) -> dict[str, float]:
    rows = [features(question) for question in exam.questions]
    seen = Counter(name for row in rows for name in row)
    rows = [{name: row[name] for name in row if seen[name] >= _LEAST_QUESTIONS} for row in rows]
    vectorizer = DictVectorizer(sparse=False)
    model = LogisticRegression(**_CHOSEN_BY_CROSS_VALIDATION, fit_intercept=False).fit(
        vectorizer.fit_transform(rows), [len(exam.keys[q.id]) == 1 for q in exam.questions]
    )
    return dict(zip(vectorizer.feature_names_, model.coef_[0].round(3).tolist(), strict=True))


def hits(exam: Exam, weights: dict[str, float] | None = None) -> list[float]:
    """For each question, whether single against multiple is told right."""
    return [
        float(
            detect(question, chance_of_one(question, weights)).type.single
            == (len(exam.keys[question.id]) == 1)
        )
        for question in exam.questions
    ]


def cross_validate(exam: Exam) -> list[float]:
    outcomes = []
    for parts in KFold(5, shuffle=True, random_state=0).split(range(len(exam.questions))):
        train, held_out = (exam.only(exam.questions[n] for n in part) for part in parts)
        outcomes += hits(held_out, fit(train))
    return outcomes


if __name__ == "__main__":
    train = read_exam(sys.argv[1])
    ship(fit(train), WEIGHTS_FILE)
    validated = cross_validate(train)
    print(f"cross-validated: {percent(validated)} {interval(validated)}")
    for path in sys.argv[2:]:
        tested = hits(read_exam(path))
        print(f"{path}: {percent(tested)} {interval(tested)}")
