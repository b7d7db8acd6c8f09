"""Making real files of each kind, and reading them as the library does."""

import docx
import openpyxl
from fpdf import FPDF

from potard.tools.indexing.pipeline import make_passages
from potard.tools.indexing.readers import read_sections


def read_passages(path, categories=()):
    return list(make_passages(str(path), read_sections(path, categories)))


def write_pdf(path, *pages, password=None):
    pdf = FPDF()
    pdf.set_font("helvetica")
    if password:
        pdf.set_encryption(password, password)
    for text in pages:
        pdf.add_page()
        pdf.multi_cell(0, 6, text, align="L")
    pdf.output(path)
    return path


def write_docx(path, text):
    document = docx.Document()
    for line in text.splitlines():
        document.add_paragraph(line)
    document.save(path)
    return path


def write_xlsx(path, **sheets):
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    workbook.save(path)
    return path


def summary(exam):
    """Each question's stem, options and key."""
    return [
        (q.stem, list(q.options.values()), "".join(sorted(exam.keys.get(q.id, ()))))
        for q in exam.questions
    ]
