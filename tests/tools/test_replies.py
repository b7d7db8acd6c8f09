import pytest
from hypothesis import given
from hypothesis import strategies as st

from potard.tools.replies import read_choice
from tests.material import cases


@pytest.mark.parametrize(
    "case",
    [
        *cases("model-replies"),
        {"reply": "B. E. coli", "choice": ["b"]},
        {"reply": "A. Le foie\nC. Le rein", "choice": ["a", "c"]},
        {"reply": "The correct answer is B.", "choice": ["b"]},
        {"reply": "A diuretic would help.", "choice": None},
        {"reply": "E. coli est en cause", "choice": None},
        {"reply": "Answer: B, a loop diuretic", "choice": ["b"]},
        {"reply": "A is wrong. B is correct.", "choice": None},
        {"reply": "A. Faux\nB. Vrai", "choice": None},
        {"reply": "Not (a), but (b)", "choice": None},
        {"reply": "A-C", "choice": None},
        {"reply": "A ou C", "choice": None},
        {"reply": "<think>Maybe (a)", "choice": None},
    ],
)
def test_reply_is_read(case):
    assert read_choice(case["reply"], "abcde") == case["choice"]


@given(
    st.sets(st.sampled_from("abcde"), min_size=1).map(sorted),
    st.sampled_from(["{}", "({})"]),
    st.sampled_from([", ", "|", " et ", " and "]),
    st.sampled_from(["", "Réponse : ", "**Answer:** "]),
    st.sampled_from([str.upper, str.lower]),
)
def test_any_list_of_labels_reads_back(choice, form, joiner, opening, case):
    reply = opening + joiner.join(form.format(case(label)) for label in choice)
    assert read_choice(reply, "abcde") == choice


@given(st.text())
def test_choice_is_never_empty_or_outside_the_options(reply):
    choice = read_choice(reply, "ab")
    assert choice in (None, ["a"], ["b"], ["a", "b"])
