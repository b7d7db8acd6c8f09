from potard import Potard, read_exam
from potard.exams.identity import identity, origin
from potard.tools.interactions import listed, pair_readings
from potard.training.finetune.augment import rewritten_sentence
from potard.training.finetune.ddi_corpus import Sentence, read_corpus
from tests.material import ScriptedChat
from tests.teaching import QUICKLY, interaction_corpus, metal_exam

PARAGRAPH = (
    "Our ward is on the first floor. Ketoconazole increases the toxicity of simvastatin. "
    "The shop sells heparin and insulin."
)


def test_interaction_extracted_from_a_new_paragraph_is_cited_by_an_exam_question(tmp_path, cli):
    corpus, notes = interaction_corpus(tmp_path / "corpus.xml"), tmp_path / "notes.txt"
    notes.write_text(PARAGRAPH)
    potard = Potard(preset="quick", int8=False)
    assert (
        potard.train("ddi", corpus, **QUICKLY | {"epochs": 5}).scores["validation"]["f1"].value
        == 100
    )
    potard.train("tagger", corpus, **QUICKLY)
    found = [(own.first, own.kind, own.second) for own in potard.kg.extract(notes)]
    assert found == [("Ketoconazole", "effect", "simvastatin")]

    question = "Which drug makes simvastatin more toxic? (a) Heparin (b) Ketoconazole"
    answer = potard.ask(question)
    assert (answer.choice, list(answer.evidence)) == (["b"], ["b"])
    cited = answer.evidence["b"]
    assert cited.triple == ("ketoconazole", "has an effect when taken with", "simvastatin")
    assert (cited.text, cited.file) == (
        "Ketoconazole increases the toxicity of simvastatin.",
        str(notes),
    )
    assert "ketoconazole ─ has an effect" in cli("ask", question, "--preset", "quick").out

    (tmp_path / "names.txt").write_text("heparin\n\nINSULIN\n")
    assert potard.kg.extract(notes, names=tmp_path / "names.txt") == []
    assert not potard.ask(question).evidence


def test_listed_names_match_in_any_case_and_the_longest_wins():
    sentence = "L'Acide valproïque et l'acide."
    (spans,) = listed(["acide", "acide valproique"])([sentence])
    assert [sentence[a:b] for a, b in spans] == ["Acide valproïque", "acide"]


def test_pair_readings_hide_names_and_mark_later_mentions():
    first, second = pair_readings("Aa, bb or aa.", [(0, 2), (4, 6), (10, 12)])
    assert (first.text, second.text) == (
        "$ aspirin $, drug or aspirin.",
        "drug, $ aspirin $ or drug.",
    )
    assert [first.text[mark:] for mark in first.marks] == ["drug or aspirin.", "aspirin."]


def test_rewrite_keeps_relations_when_drugs_change_places():
    sentence = Sentence(
        "d", "Aa alters bb, unlike cc.", [(0, 2), (10, 12), (21, 23)], [(0, 1, "effect")]
    )
    assert rewritten_sentence(sentence, "Not cc but aa alters bb.").relations == [(1, 2, "effect")]
    assert rewritten_sentence(sentence, "Aa alters bb.") is None


def test_augment_keeps_only_rewrites_that_retain_the_entities_and_the_label(tmp_path):
    def rewrite(turn):
        first, second = turn.partition("\n")[0].removeprefix("Keep: ").split("; ")
        if "should not" in turn:
            return f"The shop sells {first} and {second}."
        return (
            "It is toxic."
            if first == "lithium"
            else f"{first} greatly increases the toxicity of {second}."
        )

    recipe = {"ddi": QUICKLY | {"epochs": 4}}
    potard = Potard(preset="quick", chat_model=ScriptedChat(script=rewrite), training=recipe)
    record = potard.train("augment", interaction_corpus(tmp_path / "corpus.xml"))
    kept = read_corpus(potard.tools.trained.files(record))
    assert record.counts["rewritten"] > record.counts["with their entities"] > len(kept) > 0
    assert all("greatly" in s.text and s.relations == [(0, 1, "effect")] for s in kept)
    assert {sentence.group for sentence in kept} <= record.seen


def test_augmented_question_keeps_its_key_and_its_place_in_the_split(tmp_path):
    exam = metal_exam(tmp_path / "exam.jsonl")
    exam.write_text(exam.read_text().replace("metal", "conductor"))
    chat = ScriptedChat(script=lambda _: "Which of these is a conductor?")
    potard = Potard(preset="quick", chat_model=chat, training={"types": QUICKLY})
    record = potard.train("augment", exam)
    old, new = read_exam(exam), read_exam(potard.tools.trained.files(record) / "rewrites.jsonl")
    keys = {identity(question): old.keys[question.id] for question in old.questions}
    assert 0 < len(new.questions) < record.counts["with their entities"]
    assert all(
        new.keys[q.id] == keys[origin(q)] and len(new.keys[q.id]) == 1 for q in new.questions
    )


def test_public_corpus_has_its_published_counts(shared):
    sentences = read_corpus(shared / "ddi2013/test")
    assert sum(len(s.mentions) * (len(s.mentions) - 1) // 2 for s in sentences) == 5716
    assert sum(len(s.relations) for s in sentences) == 979
