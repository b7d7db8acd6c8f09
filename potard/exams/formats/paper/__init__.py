"""Papers as people type, paste and print them: stems, lettered options, and perhaps keys."""

import re
from collections.abc import Iterator

from potard.exams.formats.entry import Entry, Item
from potard.exams.formats.paper import grid
from potard.exams.formats.paper.drafts import Draft, drafts
from potard.exams.formats.paper.lead import Lead, read_lead
from potard.exams.formats.paper.lines import read_lines
from potard.exams.formats.paper.options import Options, read_options
from potard.exams.formats.paper.preamble import Setting

_FIRST_LABELS = re.compile(r"\n[-*+ \t]{0,8}\(?([abAB]) ?[.)-]")


def lettered_runs(text: str) -> int:
    """About how many questions have options A and B on lines of their own."""
    return "".join(_FIRST_LABELS.findall(text)).lower().count("ab")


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
        self._grid = grid.Grid()
        self._setting = Setting()
        self._last = Entry("", {}, number=0)

    def add(self, draft: Draft) -> None:
        options = read_options(draft.options)
        lead = read_lead(self._grid.take(draft), options.texts, (self._last.number or 0) + 1)
        is_restated = (lead.number, lead.stem) in self._stems
        if not self._grid.keys and self._is_comment(draft, lead, options):
            self._last.key = self._last.key or draft.key or options.key
            self._grid.is_open = False  # A "Correction" above it was this question's alone.
        elif self._grid.is_open and (options.are_verdicts or is_restated or not lead.stem):
            self._grid.take_options(draft, options)
        else:
            if draft.options and self._grid.is_open:
                self.close_part()
            self._add_items(draft, lead, options)

    def _is_comment(self, draft: Draft, lead: Lead, options: Options) -> bool:
        """Whether a run of options only goes over those of the last question."""
        if not (draft.options and self._last.fields) or lead.number is not None:
            return False
        if options.are_verdicts:
            return not lead.stem or len(options.texts) > 2
        return not lead.stem and bool(self._last.key) and not draft.key

    def _add_items(self, draft: Draft, lead: Lead, options: Options) -> None:
        for number, skipped in lead.optionless:
            self.items.append(skipped)
            self._part.append(Entry(skipped.place, {}, number=number))
        if not draft.options:
            return
        self._setting.follow(lead, after_key=bool(self._last.key))
        context, single = self._setting.take(lead)
        place, fault = draft.fault or (draft.options[0][0].place, None)
        self._last = Entry(
            place,
            {"stem": lead.stem, "options": options.texts, "context": context, "single": single},
            # The options of a true-or-false question give no key by being "Vrai" and "Faux".
            key=draft.key or lead.key or (None if options.are_verdicts else options.key),
            count_from=1,
            number=len(self._part) + 1 if lead.number is None else lead.number,
            fault=fault,
        )
        self.items.append(self._last)
        self._part.append(self._last)
        self._stems.add((lead.number, lead.stem))

    def close_part(self) -> None:
        if self._grid.keys:
            # A grid may have a line for an item without options, and need not.
            taken = {entry.number for entry in self._part if entry.fields}
            own = [entry for entry in self._part if entry.fields or entry.number not in taken]
            grid.assign(own, self._grid.keys)
            self._part = []
            self._stems = set()
        self._grid = grid.Grid()
