"""Each refusal is run under a cap on memory and on time."""

import gzip
import io
import resource
import subprocess
import sys
import zipfile
import zlib

import pytest

MEGABYTE = 1 << 20
QUESTION = "Q ?\nA. x\nB. y\n"


def zipped(**members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, data in members.items():
            archive.writestr(f"{name}/part.xml", data)
    return content.getvalue()


def swollen_pdf():
    """One page, whose drawing unpacks to 3 GB."""
    packer = zlib.compressobj(1)
    opening = packer.compress(b"q Q " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    more = packer.compress(b"q Q " * MEGABYTE) + packer.flush(zlib.Z_FULL_FLUSH)
    stream = opening + more * 750
    return (
        b"%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R>>endobj\n"
        b"4 0 obj<</Filter/FlateDecode/Length %d>>stream\n%b\nendstream endobj\n"
        b"trailer<</Root 1 0 R>>"
    ) % (len(stream), stream)


ENTITIES = '<!DOCTYPE quiz [<!ENTITY a "aaaaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]><quiz>&b;</quiz>'
FILES = {
    "swollen.txt.gz": (lambda: gzip.compress(bytes(10 * MEGABYTE)) * 999, "100 times its size"),
    "swollen.docx": (lambda: zipped(word=bytes(60 * MEGABYTE)), "100 times its size"),
    "swollen.pdf": (swollen_pdf, "takes over 2 GB"),
    "entities.xml": (ENTITIES.encode, "DOCTYPE"),
    "entities.xlsx": (lambda: zipped(xl=ENTITIES), "DOCTYPE"),
    "deep.xml": (lambda: b"<quiz>" + b"<a>" * 100_000, "nested over 100 deep"),
    "deep.json": (lambda: b'[{"stem":' + b"[" * MEGABYTE, "too deep"),
    "options.gift": (lambda: b"Q ? {=x" + b" ~y" * 100_000 + b"}", "2 to 26 options"),
    "stem.txt": (lambda: ("Un mot.\n" * 100_000 + QUESTION).encode(), "20000 characters"),
    "line.txt": (lambda: ("x" * 10 * MEGABYTE + QUESTION).encode(), "a line of over 40000"),
}


def convert(path):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1000 * MEGABYTE, 1000 * MEGABYTE))
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))

    command = [sys.executable, "-m", "potard", "convert", path, "--to", "csv"]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=cap)


@pytest.mark.parametrize("name", FILES)
def test_input_past_a_limit_is_refused(tmp_path, name):
    make, cause = FILES[name]
    (tmp_path / name).write_bytes(make())
    result = convert(tmp_path / name)
    assert (result.returncode, result.stdout) == (2, "")
    assert name in result.stderr
    assert cause in result.stderr


def test_huge_file_is_refused_without_being_held(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.truncate(5000 * MEGABYTE)
    assert "holds over 200 MB" in convert(tmp_path / "huge.txt").stderr
