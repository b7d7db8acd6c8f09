"""How each step of a trace looks."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from potard.display.answers import answer_view, beside, citation_view, evidence_view, stem_view
from potard.display.kg import graph_update_view
from potard.display.language import tr
from potard.display.text import bar, lines, plain
from potard.exams.question import Question
from potard.records import Detection, ModelCall, Retrieval, Rewrite, Scores, Step, Update


def step_view(question: Question | None, step: Step) -> RenderableType:
    update = step.update
    parts: list[RenderableType] = [*graph_update_view(update)]
    if question:
        parts += _update(question, update)
    return Group(*parts, *(_call(number, call) for number, call in enumerate(step.calls, 1)))


def _update(question: Question, update: Update) -> list[RenderableType]:
    parts: list[RenderableType] = []
    if update.detection:
        parts += [stem_view(question), "", _detection(update.detection)]
    if update.retrievals == {}:
        parts.append(Text(tr("The library is empty, or retrieval is off."), "yellow"))
    for label, retrieval in (update.retrievals or {}).items():
        parts.append(beside(_label(label), _retrieval(retrieval)))
    for label, rewrite in (update.rewrites or {}).items():
        parts.append(beside(_label(label), _rewrite(rewrite)))
    for scores in (update.scores or {}).values():
        parts += _scores(question, scores)
    if update.answer:
        parts.append(answer_view(question, update.answer))
    return parts


def cost(step: Step) -> str:
    tokens = sum(call.computed_tokens for call in step.calls)
    return f"{step.seconds:.2f} s" + (tr(", {} tokens", tokens) if step.calls else "")


def _label(label: str) -> Text:
    return Text(label.upper(), "bold")


def _field(name: str, value: str) -> Text:
    return Text.assemble((f"{name}  ", "dim"), plain(value))


def _detection(detection: Detection) -> Text:
    return lines(
        [
            _field(tr("Type"), detection.type),
            _field(tr("Why"), detection.reason),
            _field(tr("Chance of one answer"), f"{detection.one_answer:.0%}"),
            _field(tr("Topic"), detection.topic),
        ]
    )


def _retrieval(retrieval: Retrieval) -> Text:
    found = [(Text(tr("kept"), "green"), evidence, "") for evidence in retrieval.kept]
    found += [(Text(tr("dropped"), "red"), d.evidence, f" {d.reason}") for d in retrieval.dropped]
    rows = (
        Text.assemble(
            fate, f" {e.relevance:.2f} ", evidence_view(e, retrieval.query), plain(why, "dim")
        )
        for fate, e, why in found
    )
    return lines([plain(retrieval.query, "bold"), *rows, Text()])


def _rewrite(rewrite: Rewrite) -> Text:
    if not rewrite.fault:
        return plain(rewrite.used)
    return lines(
        [
            plain(rewrite.used),
            plain(tr("instead of “{}”: {}", rewrite.written, rewrite.fault), "red"),
        ]
    )


def _scores(question: Question, scores: Scores) -> Iterator[RenderableType]:
    if not scores.values:
        yield Text(tr("The reply was unreadable."), "red")
        return
    is_truth = scores.about == "truth"
    yield Text(tr("Is each option true?") if is_truth else tr("Is each option chosen?"), "bold")
    for label, value in scores.values.items():
        signals = ", ".join(
            f"{name} {values[label]:.2f}" for name, values in scores.signals.items()
        )
        cited = scores.citations.get(label)
        details = [
            plain(signals, "dim") if signals else None,
            citation_view(cited) if cited else None,
        ]
        margin = Text.assemble(_label(label), " ", bar(value), f" {value:4.0%}")
        yield beside(margin, lines([plain(question.options.get(label, "")), *details]))


def _call(number: int, call: ModelCall) -> Text:
    heading = tr("Prompt {}: {} tokens", number, call.prompt_tokens)
    labels = ", ".join(f"{label} {chance:.1%}" for label, chance in call.labels.items())
    return lines(
        [
            Text("\n" + heading + (tr(", from the cache") if call.cached else ""), "bold cyan"),
            plain(call.prompt.rstrip("\n")),
            Text(tr("Reply") + "  ", "bold cyan")
            + plain(" ".join(filter(None, [call.reply, labels]))),
            *(_field(tr("Left out"), evidence.text) for evidence in call.dropped),
        ]
    )
