"""Papers as people type, paste and print them: stems, lettered options, and perhaps keys."""

import re
from collections.abc import Iterator

from potard.exams.formats.entry import Entry, Item
from potard.exams.formats.paper import grid
from potard.exams.formats.paper.drafts import Draft, drafts
from potard.exams.formats.paper.lead import Lead, read_lead
from potard.exams.formats.paper.lines import read_lines
from potard.exams.formats.paper.preamble import Setting

_SECOND_OPTION = re.compile(r"(?m)^[-* \t]*\(?[bB] ?[.)-]| \([bB]\) ")


def has_lettered_options(text: str) -> bool:
    return _SECOND_OPTION.search(text) is not None


def entries(text: str, source: str) -> Iterator[Item]:
    paper = _Paper()
    for draft in drafts(read_lines(text, source)):
        paper.add(draft)
    paper.close_part()
    return iter(paper.items)


class _Paper:
    def __init__(self) -> None:
        self.items: list[Item] = []
        self._part: list[Entry] = []  # The items since the last grid of keys.
        self._stems: set[tuple[int | None, str]] = set()
        self._grid, self._setting = grid.Grid(), Setting()

    def add(self, draft: Draft) -> None:
        lead, verdicts = read_lead(self._grid.take(draft), draft.texts), grid.verdicts(draft)
        is_restated = (lead.number, lead.stem) in self._stems
        if self._grid.is_open and (verdicts is not None or is_restated or not lead.stem):
            if letters := draft.key or verdicts or draft.marked_key:
                self._grid.take_verdicts(letters)
        elif draft.options and self._part and self._comments(draft, lead, verdicts):
            self._part[-1].key = self._part[-1].key or draft.key or verdicts
        else:
            if draft.options and self._grid.is_open:
                self.close_part()
            self._add_items(draft, lead)

    def _comments(self, draft: Draft, lead: Lead, verdicts: str | None) -> bool:
        """Whether a run of options only goes over those of the last question."""
        if lead.number is not None:
            return False
        if verdicts is not None:
            return not lead.stem or len(draft.options) > 2
        return not lead.stem and bool(self._part[-1].key)

    def _add_items(self, draft: Draft, lead: Lead) -> None:
        for number, skipped in lead.optionless:
            self.items.append(skipped)
            self._part.append(Entry(skipped.place, {}, number=number))
        if not draft.options:
            return
        self._setting.follow(lead)
        context, single = self._setting.take(lead)
        fields = {"stem": lead.stem, "options": draft.texts, "context": context, "single": single}
        place, fault = draft.fault or (draft.options[0][0].place, None)
        number = len(self._part) + 1 if lead.number is None else lead.number
        entry = Entry(place, fields, draft.key or draft.marked_key, number=number, fault=fault)
        self.items.append(entry)
        self._part.append(entry)
        self._stems.add((lead.number, lead.stem))

    def close_part(self) -> None:
        if self._grid.keys:
            # A grid may have a line for an item without options, and need not.
            taken = {entry.number for entry in self._part if entry.fields}
            own = [e for e in self._part if e.fields or e.number not in taken]
            grid.assign(own, self._grid.keys)
            self._part, self._stems = [], set()
        self._grid = grid.Grid()
