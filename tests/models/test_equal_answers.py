from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.answers.equality import same_answer
from auditor.answers.maths import algebra
from auditor.answers.text import TEXT

# A key, answers that equal it, and answers that do not.
KEYS = [
    (r"\dfrac{1}{2}", ["0.5", r"\frac12", "1/2", "$.50$", r"2^{-1}", "50%", "½"], ["2", "0.5000001", "1/2 million"]),
    (r"48^\circ", ["48", "48 degrees", "48°", r"48^{\circ}"], ["48 radians", "48^2", "84°"]),
    (r"1\frac{1}{4}", ["1.25", "5/4", "1 1/4", r"1 \frac14"], ["11/4", "1/4"]),
    (r"5\text{ cm}", ["5", "5 centimetres", "5cm"], ["5 m", "5 or more", "at least 5"]),
    (r"20\text{ cm}^2", ["20", "20 square centimeters", "20 cm²"], ["400", "20 cm^3"]),
    (r"2\text{ million}", ["2 million"], ["2"]),
    (r"\frac{1}{40!}", [r"\frac{41}{41!}"], [r"\frac{1}{41!}", "0"]),
    (r"3\sqrt{2}", [r"\sqrt{18}", "3*sqrt(2)", "3√2", r"\frac{6}{\sqrt2}"], ["4.242641", r"2\sqrt{3}", "3"]),
    (r"2\pi", ["2π", "2*pi", r"\pi \cdot 2", r"2\pi \text{ cm}"], ["2", "6.28", r"2\pi h"]),
    (r"0.\overline{3}", ["1/3"], ["0.3", "0.333333"]),
    ("x^2+2x+1", ["(x+1)^2", "1 + 2*x + x**2"], ["(x-1)^2", "y^2+2y+1"]),
    ("2m", ["m+m"], ["2"]),
    ("3x+y-6=0", ["y = -3x + 6"], ["y = 3x + 6", "0"]),
    (r"t \geq 4", [r"[4, \infty)", "t >= 4", r"4 \le t"], [r"(4, \infty)", "t > 4", "4"]),
    (r"(-\infty, 0) \cup (1, \infty)", ["(-∞,0) U (1,∞)"], [r"(-\infty, 0] \cup (1, \infty)"]),
    (r"\left( 2, -\frac{1}{4} \right)", ["(2, -0.25)"], ["(-0.25, 2)", r"\{2, -0.25\}"]),
    ("2, 6, 11", ["11, 2 and 6", r"\{2, 6, 11\}", "x = 2, 6, 11"], ["2, 6", "2, 6, 6, 11", "11"]),
    (r"\pm 13", ["13, -13", "±13"], ["13"]),
    (r"\begin{pmatrix} 1/2 \\ 2 \end{pmatrix}", [r"\begin{bmatrix}0.5\\2\end{bmatrix}"], ["1/2"]),
    ("1+2i", ["2i + 1"], ["1-2i"]),
    ("40_9", ["40", "40_{9}"], ["40_8"]),
    (r"10,\!080", ["10080", "10,080"], ["10, 80"]),
    (r"\text{east}", ["East"], ["seat"]),
    ("1990-1995", [], ["1980-1985", "-5"]),
    ("2018-03-08", [], ["2018-08-03"]),
    ("6:00", [], ["3:00", "6"]),
    ("0011", [], ["11"]),
    ("H2O", ["h2o"], ["O2H"]),
    ("[1, 2, 3]", ["[1,2,3]"], ["[3, 2, 1]", "(1, 2, 3)", "[[1, 2], 3]"]),
    ("'a, b'", [], ["'a b'"]),
    ("x=3", ["3", "x = 3.0"], ["y=3", "x^2=9"]),
    (r"-\frac{3}{4}", [r"\frac{3}{-4}"], [r"-\frac{-3}{4}"]),
    (r"1\frac{1}{2} or \frac{3}{2}", ["1.5"], ["1/2"]),
    (r"3 or \frac{2}{5}", ["0.4, 3"], ["3"]),
    (r"\text{A,C,F}", ["A, C, F"], ["A, C"]),
    ("A dog", ["dog"], ["a"]),
    ("A minor", ["a minor"], ["minor"]),
    ("the Pope", ["Pope."], ["the"]),
    ("C++", ["c++"], ["C", "C#"]),
    ("March 8, 2018", ["March 8 , 2018", "march 8 2018"], ["March 82018"]),
    ("G. Olm", ["G Olm"], ["Olm"]),
]


@pytest.mark.parametrize(("key", "equal", "others"), KEYS, ids=[key for key, _, _ in KEYS])
def test_an_answer_meets_a_key_by_value(key, equal, others):
    assert [answer for answer in equal + others if TEXT.same(answer, key)] == equal


def test_the_question_says_what_is_counted_and_whether_order_matters():
    assert TEXT.same("58", r"58\text{ tiles}", "How many tiles?")
    assert not TEXT.same("58", r"58\text{ tiles}", "How many?")
    assert not TEXT.same("3 dogs", "3 cats", "Has she 3 cats or 3 dogs?")
    assert not TEXT.same("3, 2, 1", "1, 2, 3", "List them in increasing order.")


@given(st.fractions(max_denominator=999), st.integers(1, 9), st.sampled_from([r"\dfrac{%d}{%d}", "$%d/%d$"]))
def test_a_fraction_equals_itself_and_not_its_neighbour(value, factor, form):
    written = form % (value.numerator % 10**9 * factor, value.denominator * factor)
    exact = Fraction(value.numerator % 10**9, value.denominator)
    assert same_answer(written, str(exact)) and not same_answer(written, str(exact + Fraction(1, 10**12)))


def test_answers_of_unknown_type():
    equal = [(5, "$5.00"), (0.1 + 0.2, "0.3"), (1e-7, "0.0000001"), (True, "yes"), ([1, "a"], ["1.0", "A"]), (None, "")]
    unequal = [(5, "5 million"), (True, "maybe"), (False, None), ([1, 2], [2, 1]), (10**20, 10**20 + 1)]
    assert [pair for pair in equal + unequal if same_answer(*pair)] == equal


def test_a_formula_that_never_ends_is_given_up_on_any_thread(monkeypatch, caplog):
    with monkeypatch.context() as patch, ThreadPoolExecutor(1) as pool:
        patch.setattr(algebra, "SECONDS", 0.3)
        assert pool.submit(same_answer, "9^{9^{9^{9}}}", 4).result() is False
    assert "was not worked out" in caplog.text
    assert same_answer(r"\sqrt{16}", 4)


def test_words_and_plain_numbers_need_no_algebra(monkeypatch):
    monkeypatch.setattr(algebra, "_WORKER", None)
    pairs = [(r"\frac12", "0.5"), (r"48^\circ", 48), ("Paris", "Lyon"), ("4 July 1776", "1777"), ("Apollo 11", "12")]
    assert [same_answer(*pair) for pair in pairs] == [True, True, False, False, False]
