import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from potard.exams.scoring import (
    calibration_error,
    exact_match,
    exam_points,
    hamming,
    interval,
    macro_f1,
)

keys = st.frozensets(st.sampled_from("abcde"), min_size=1)


@pytest.mark.parametrize(
    ("choice", "key", "points", "overlap"),
    [
        ("abc", "abc", 1, 1),
        ("ab", "abc", 0.5, 2 / 3),
        ("abd", "abc", 0.2, 2 / 4),
        ("ad", "abc", 0, 1 / 4),
        ("ab", "a", 0, 1 / 2),
        ("", "ab", 0, 0),
    ],
)
def test_marks(choice, key, points, overlap):
    assert exam_points(set(choice), set(key)) == points
    assert hamming(set(choice), set(key)) == overlap


@given(keys, keys)
def test_only_the_key_gets_full_marks(choice, key):
    for metric in (exact_match, hamming, exam_points):
        assert 0 <= metric(choice, key) <= 1
        assert (metric(choice, key) == 1) == (choice == key)


@given(st.lists(st.tuples(st.integers(1, 5), st.integers(1, 5)), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    predicted, expected = zip(*pairs, strict=True)
    reference = 100 * f1_score(expected, predicted, average="macro")
    assert macro_f1(predicted, expected) == pytest.approx(reference, abs=0.006)


def test_calibration_error_weighs_each_bins_gap():
    # The bin of 0.9 is right half of the time (0.4 off), and that of 0.1 never (0.1 off).
    assert calibration_error([0.9, 0.9, 0.1, 0.1], [True, False, False, False]) == 0.25


def test_interval_is_the_binomial_one():
    # 1.96 standard errors of a half among 400 is 4.9 points.
    assert interval([0, 1] * 200) == pytest.approx((45.1, 54.9), abs=0.3)
