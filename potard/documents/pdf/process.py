"""The pages of a PDF. Run as a program, it prints them as JSON Lines."""

import json
import signal
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from potard.documents.packed import check_size, random_access
from potard.documents.pdf.line import Line
from potard.errors import PotardError

_MAX_MEMORY_BYTES = 2_000_000_000
_MAX_PAGE_SECONDS = 20


def pdf_pages(path: Path) -> Iterator[list[Line]]:
    """In a process of its own: PDFium is native code, with no limits and no thread safety."""
    command = [sys.executable, "-P", "-m", __name__, str(path)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        size = 0
        for line in process.stdout or ():
            if not line.endswith(b"\n"):
                break
            if "error" in (page := json.loads(line)):
                raise PotardError(page["error"])
            check_size(size := size + len(line), path)
            yield [Line(*fields) for fields in page["lines"]]
    if process.returncode:
        raise PotardError(
            f"{path}: a damaged PDF, or one that takes over {_MAX_MEMORY_BYTES // 10**9} GB "
            f"of memory or {_MAX_PAGE_SECONDS} s for a page."
        )


def _pages(path: Path) -> Iterator[list[Line]]:
    import pypdfium2

    from potard.documents.pdf.glyphs import Page

    try:
        for page in pypdfium2.PdfDocument(random_access(path)):
            _allow(_MAX_PAGE_SECONDS)
            lines = list(Page(page).lines())
            page.close()
            _allow(0)  # Printing may wait on the parent for any time.
            yield lines
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise PotardError(f"{path} is locked. Save a copy without its password.") from error
        raise PotardError(f"{path}: a damaged PDF.") from error


def _allow(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_AS)
        if not 0 <= soft <= _MAX_MEMORY_BYTES:
            resource.setrlimit(resource.RLIMIT_AS, (_MAX_MEMORY_BYTES, hard))


def _print_pages(path: Path) -> None:
    _limit_memory()
    _allow(_MAX_PAGE_SECONDS)
    try:
        for lines in _pages(path):
            print(json.dumps({"lines": lines}))
    except PotardError as error:
        print(json.dumps({"error": str(error)}))


if __name__ == "__main__":
    _print_pages(Path(sys.argv[1]))
