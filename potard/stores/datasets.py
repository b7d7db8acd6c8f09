"""Public data sets that Potard can download."""

from dataclasses import dataclass
from pathlib import Path

import httpx

from potard import web
from potard.errors import PotardError, cause
from potard.files import write_atomically
from potard.hashing import fingerprint

_LARGEST = 100_000_000
_RETRIES = 3


@dataclass(frozen=True)
class DataSet:
    credit: str
    url: str
    sha256: dict[str, str]
    """By file name."""


DATA_SETS = {
    "frenchmedmcqa": DataSet(
        credit="FrenchMedMCQA (Labrak et al., 2022), Apache-2.0",
        url="https://raw.githubusercontent.com/qanastek/FrenchMedMCQA/"
        "4e36a4055245feec3218573c9f6bb1a9ecb1756b/corpus",
        sha256={
            "train.json": "7932ffb982f174980c3545ff220091efcf856be0c946fdf077dea788c35e93a3",
            "dev.json": "ddd64d9218561fed1c2dcd59ca13c39380ba92953aff253f39ebeb187a420a32",
            "test.json": "f53d1682af74558ed58b74c8b422a78199b1a0d4e7f0d47e532c5b4b3411e35e",
        },
    ),
}


def fetch(data_set: DataSet, folder: Path, *names: str) -> list[Path]:
    """Download the named files (by default all) that the folder lacks, and check their hashes."""
    paths = [folder / name for name in names or data_set.sha256]
    for path in paths:
        expected = data_set.sha256[path.name]
        if not path.exists():
            content = _download(f"{data_set.url}/{path.name}")
            if fingerprint(content) != expected:
                raise PotardError(
                    f"The download of {path.name} is not the published file. Try again."
                )
            write_atomically(path, content)
        elif fingerprint(path.read_bytes()) != expected:
            raise PotardError(f"{path} exists and is not the published file. Move it away first.")
    return paths


def _download(url: str) -> bytes:
    try:
        with httpx.Client(follow_redirects=True, timeout=60) as client:
            request = client.build_request("GET", url)
            return web.retried(
                lambda: web.read_within(client, request, _LARGEST, 600), _RETRIES
            ).content
    except httpx.HTTPError as error:
        raise PotardError(f"{url} could not be downloaded ({cause(error)}).") from error
