"""How an answer looks."""

import re
from pathlib import PurePath

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from potard.display.language import tr
from potard.display.text import bar, lines, plain, triple_view
from potard.exams.question import Labels, Question
from potard.records import Answer, Citation, Claim, Evidence, Explanation, Ruling
from potard.terms import terms
from potard.text import letters

_HEADING_CHARACTERS = 50
_COLLECTION = re.compile(r"\.(?:jsonl|xml)\b")


def answer_view(question: Question, answer: Answer, key: Labels | None = None) -> RenderableType:
    options = (option_view(question, answer, label) for label in question.options)
    statements = (
        beside(Text(number, "bold"), explanation_view(explanation, question.stem))
        for number, explanation in answer.explanations.items()
        if number not in question.options
    )
    return Group(stem_view(question), *statements, *options, outcome_view(answer, key))


def titled(question: Question) -> str:
    """Its stem, after the name that a bank gives it. A number or a hash is no name."""
    is_named = not re.fullmatch(r"[0-9a-f#]*", question.id)
    return f"{question.id} · {question.stem}" if is_named else question.stem


def stem_view(question: Question) -> Text:
    context = plain(question.context) if question.context else None
    unseen = Text(tr("This question needs a picture, which Potard cannot see."), "yellow")
    return lines([context, plain(question.stem, "bold"), unseen if question.picture else None])


def option_view(question: Question, answer: Answer, label: str) -> RenderableType:
    chosen = label in answer.choice
    chance = answer.probabilities.get(label)
    style = "bold green" if chosen else ""
    margin = Text.assemble(
        (f"{'✔' if chosen else ' '} {label.upper()} ", style),
        bar(chance or 0, "green" if chosen else "blue"),
        " " * 5 if chance is None else f" {chance:4.0%}",
    )
    cited = answer.precedents.get(label)
    found = evidence_view(answer.evidence.get(label), f"{question.stem} {question.options[label]}")
    if label in answer.explanations:
        found = explanation_view(answer.explanations[label], question.options[label])
    is_shown = answer.evidence or label in answer.explanations
    details = [found if is_shown else None, citation_view(cited) if cited else None]
    return beside(margin, lines([plain(question.options[label], style), *details]))


def explanation_view(explanation: Explanation, option: str) -> Text:
    removed = Text(tr("Removed, as the evidence refutes it: {}.", explanation.removed), "dim")
    citations = [evidence_view(cited, option) for cited in explanation.evidence] or [
        evidence_view(None, option)
    ]
    return lines(
        [*map(claim_view, explanation.claims), removed if explanation.removed else None, *citations]
    )


def claim_view(claim: Claim) -> Text:
    mark, colour = {
        Ruling.SUPPORTED: (tr("supported"), "green"),
        Ruling.REFUTED: (tr("refuted"), "red"),
        Ruling.UNVERIFIABLE: (tr("not enough information"), "yellow"),
    }[claim.ruling]
    return Text.assemble(plain(claim.text), (f" [{mark}]", colour))


def beside(margin: Text, body: Text) -> RenderableType:
    row = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 1))
    row.add_row(margin, body)
    return row


def evidence_view(evidence: Evidence | None, query: str) -> Text:
    """The sentence, with the words that it shares with the query picked out, and its place."""
    if evidence is None:
        return Text(tr("No evidence found."), "dim")
    quote = plain(f"“{' '.join(evidence.text.split())}” ", "italic")
    wanted = set(terms(query))
    for word in re.finditer(r"\w{2,}", quote.plain):
        if wanted.intersection(terms(word[0])):
            quote.stylize("yellow", *word.span())
    if evidence.triple:
        is_quoted = evidence.text != " ".join(evidence.triple) + "."
        quote = Text.assemble(triple_view(evidence.triple), " ", quote if is_quoted else "")
    return Text.assemble(quote, plain(f"({place(evidence)})", "cyan"))


def place(evidence: Evidence) -> str:
    """Its file and page, and what it stands under: a sentence often has no other subject."""
    file = PurePath(evidence.file)
    headings = evidence.title.split(" › ")
    heading = headings[0 if _COLLECTION.search(file.name) else -1]
    is_telling = heading and not file.name.replace("_", " ").startswith(f"{heading}.")
    page = f"p. {evidence.page}" if evidence.page else None
    parts = [file.name, page, is_telling and heading[:_HEADING_CHARACTERS]]
    return ", ".join(part for part in parts if part)


def citation_view(cited: Citation) -> Text:
    where = (cited.number, PurePath(cited.paper).name)
    ruling = (
        tr("this was true in question {} of {}", *where)
        if cited.true
        else tr("this was false in question {} of {}", *where)
    )
    return Text.assemble(plain(f"“{cited.statement}”: ", "italic"), plain(ruling, "magenta"))


def outcome_view(answer: Answer, key: Labels | None = None) -> Text:
    if answer.status != "ok":
        parts = [plain(tr("No answer. {}", answer.error or tr("The reply was unreadable.")), "red")]
    else:
        chance = tr("{:.0%} likely to be exactly right", answer.confidence or 0)
        how = f"{answer.type}, {answer.strategy}, {answer.seconds:.1f} s"
        parts = [
            Text.assemble(
                tr("Potard's answer: "),
                (letters(answer.choice), "bold green"),
                " · ",
                (tr("A guess: {}", chance), "yellow") if answer.guess else chance,
            ),
            plain(how + ("" if answer.calibrated else tr(", uncalibrated")), "dim"),
        ]
        if not answer.evidence:
            parts.append(
                Text(tr("No evidence found: nothing in your library backs this."), "yellow")
            )
    if key:
        style = "green" if key == set(answer.choice) else "red"
        parts.append(Text(tr("Official key: {}", letters(key)), style))
    return lines(parts)
