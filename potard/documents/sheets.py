"""The cells of an Excel workbook, as they show."""

import io
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from potard.documents.packed import read_bytes, zipped
from potard.documents.rows import MAX_COLUMNS, Row


def read_sheets(path: Path) -> dict[str, list[Row]]:
    """The rows that hold something, by sheet."""
    with zipped(path, "Excel workbook"):
        # Given a path, openpyxl would judge the file by its name.
        workbook = load_workbook(io.BytesIO(read_bytes(path)), read_only=True, data_only=True)
        with closing(workbook):
            return {sheet.title: _rows(sheet) for sheet in workbook.worksheets}


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # Some programs declare too few rows, and the rest would be lost.
    return [
        (number, cells)
        for number, row in enumerate(sheet.iter_rows(), 1)
        if any(cells := [_shown(cell) for cell in row[:MAX_COLUMNS]])
    ]


def _shown(cell: Any) -> str:
    match cell.value:
        case None:
            return ""
        case bool():
            return str(cell.value)
        case int() | float() if "%" in cell.number_format:
            return f"{100 * cell.value:.12g}%"
        case float():
            return f"{cell.value:.15g}"
        case datetime():
            return cell.value.isoformat(" ").removesuffix(" 00:00:00")
    return str(cell.value)
