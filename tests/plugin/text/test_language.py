"""Every sentence here is made up."""

import pytest

from plugin.text.language import which_are_english

ENGLISH = ["The paper is clear, but the proof of Lemma 2 is not.", "Please add a baseline."]
OTHERS = [
    "La méthode proposée est intéressante, mais les expériences ne sont pas convaincantes.",
    "Die Methode ist nicht neu, und die Experimente sind zu klein.",
    "El método es interesante, pero los experimentos son muy limitados.",
    "Os resultados são bons, mas falta uma comparação com outros métodos.",
    "Il metodo è interessante, ma gli esperimenti non sono sufficienti.",
    "De methode is niet nieuw en het experiment is te klein voor een conclusie.",
    "Menetelmä on kiinnostava, mutta näyttöä ei ole riittävästi.",
    "Metode ini menarik, tetapi hasil yang dilaporkan tidak cukup.",
    "Phương pháp này thú vị nhưng thí nghiệm chưa đủ.",
    "Метод интересный, но экспериментов недостаточно.",
    "Η μέθοδος είναι ενδιαφέρουσα αλλά τα πειράματα είναι λίγα.",  # noqa: RUF001
    "本文的 Transformer 方法很新颖。",
    "実験が足りません。",
    "실험이 충분하지 않습니다.",
    "الطريقة جيدة لكن التجارب غير كافية.",
    "विधि रोचक है लेकिन प्रयोग पर्याप्त नहीं हैं।",
]


@pytest.mark.parametrize("sentence", OTHERS)
def test_another_language_is_found_alone_and_among_english(sentence):
    assert which_are_english([sentence]) == [False]
    assert which_are_english([*ENGLISH, sentence, *ENGLISH]) == [True, True, False, True, True]


@pytest.mark.parametrize(
    "sentence",
    [
        "Typos:",
        "",
        "1.",
        "Good work.",
        "Why ε ≤ δ, λμ = θ?",
        "$\\alpha \\le \\beta$, $\\la \\de x$",
        "[3] van der Maaten, de la Torre and Müller. Naïve Schrödinger bridges. 2020.",
        "What does 注意力 mean in the caption of this figure?",
    ],
)
def test_formulas_names_and_fragments_count_as_english(sentence):
    assert which_are_english([sentence]) == [True]
    assert which_are_english([*ENGLISH, sentence]) == [True] * 3


def test_a_sentence_that_shows_no_language_follows_its_review():
    review = ["Remarques:", OTHERS[0], OTHERS[0], ENGLISH[0]]
    assert which_are_english(review) == [False, False, False, True]


def test_a_long_review_with_no_sign_of_english_is_not_english():
    assert not any(which_are_english(["Mbinu hii ni nzuri lakini majaribio hayatoshi kabisa."] * 6))
