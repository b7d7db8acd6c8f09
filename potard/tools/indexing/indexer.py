"""Keeping the library in step with the user's files."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from potard.documents.blocks import Section
from potard.errors import PotardError
from potard.files import sole_writer
from potard.progress import Progress, silent, tracked
from potard.stores.library import Library
from potard.stores.vectors import VectorIndex, Vectors
from potard.tools.indexing import loaders
from potard.tools.indexing.readers import (
    DUMP,
    READER_VERSIONS,
    documents_in,
    kind_of,
    read_sections,
)

if TYPE_CHECKING:
    from langchain_core.document_loaders import BaseLoader

log = logging.getLogger(__name__)

_READ_AHEAD = 3


@dataclass
class IndexReport:
    """What became of each file."""

    indexed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    """Files of other kinds, found in a folder."""
    errors: list[str] = field(default_factory=list)
    passages: int = 0
    """In the whole library, afterwards."""


@dataclass(frozen=True)
class Indexer:
    """Passages are saved file by file, then vectors batch by batch: the same call resumes."""

    library: Library
    vectors: VectorIndex
    embed: Callable[[list[str]], Vectors]

    def add(
        self,
        paths: Iterable[Path],
        others: Iterable["BaseLoader"] = (),
        *,
        categories: Collection[str] = (),
        rebuild: bool = False,
        progress: Progress = silent,
    ) -> IndexReport:
        """Index new and changed files, and forget those that have left the given folders."""
        roots = [path.expanduser().resolve() for path in paths]
        report = IndexReport()
        with sole_writer(self.library.folder):
            known = {file.path: file.digest for file in self.library.files()}
            gone = [path for path in known if Path(path).is_absolute() and not Path(path).exists()]
            unknown = [str(root) for root in roots if not (root.exists() or _within(gone, [root]))]
            if unknown:
                raise PotardError(f"No such file or folder: {', '.join(unknown)}")
            if rebuild:
                self.vectors.clear()
            self.vectors.check()
            self._remove(_within(gone, roots), report)
            if elsewhere := sorted(set(gone).difference(report.removed)):
                # They may be on a drive that is only unplugged.
                log.warning(
                    "Indexed files that are no longer there: %d, such as %s. "
                    "To forget them: potard index --remove PATH",
                    len(elsewhere),
                    elsewhere[0],
                )
            files = list(dict.fromkeys(documents_in(filter(Path.exists, roots), report.skipped)))
            self._read(files, categories, known, report, progress)
            for loader in others:
                progress(f"Running {type(loader).__name__}", 0, 0)
                with _noting(report):
                    self._load(loader, known, report)
            return self._embed(report, progress)

    def remove(self, paths: Iterable[Path]) -> IndexReport:
        """Forget files, or all the files of a folder. The files themselves are not touched."""
        report = IndexReport()
        with sole_writer(self.library.folder):
            self.vectors.check()
            known = [file.path for file in self.library.files()]
            found = {path: _within(known, [path, path.expanduser().resolve()]) for path in paths}
            if absent := [str(path) for path in found if not found[path]]:
                raise PotardError(
                    f"Not in the library: {', '.join(absent)}. See: potard index --list"
                )
            self._remove(sorted({path for paths in found.values() for path in paths}), report)
            return self._embed(report, silent)

    def _remove(self, paths: list[str], report: IndexReport) -> None:
        for path in paths:
            self.library.remove(path)
        report.removed += paths

    def _read(
        self,
        files: list[Path],
        categories: Collection[str],
        known: dict[str, str],
        report: IndexReport,
        progress: Progress,
    ) -> None:
        """While one file is stored, the next few PDFs are read on other cores."""
        changed = {}
        for path in tracked(progress, "Comparing files", files):
            with _noting(report):
                digest = _digest(path, categories, known.get(str(path), ""))
                if digest == known.get(str(path)):
                    report.unchanged.append(str(path))
                else:
                    changed[path] = digest

        def begin(path: Path) -> Iterable[Section]:
            _, *wanted = changed[path].split("\n")
            sections = read_sections(path, wanted, progress)
            # Only a PDF: lxml crashes if a stream that one thread began goes on in another.
            return list(sections) if kind_of(path) == ".pdf" else sections

        pool = ThreadPoolExecutor(_READ_AHEAD)
        try:
            submitted = (pool.submit(begin, path) for path in changed)
            begun = deque(islice(submitted, _READ_AHEAD))
            for done, (path, digest) in enumerate(changed.items()):
                progress(f"Reading {path.name}", done, len(changed))
                with _noting(report):
                    self._put(str(path), digest, begun.popleft().result, known, report)
                begun.extend(islice(submitted, 1))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _load(self, loader: "BaseLoader", known: dict[str, str], report: IndexReport) -> None:
        for source, sections in loaders.load(loader).items():
            if (digest := loaders.digest(sections)) == known.get(source):
                report.unchanged.append(source)
                continue
            with _noting(report):
                self._put(source, digest, sections.copy, known, report)

    def _put(
        self,
        source: str,
        digest: str,
        sections: Callable[[], Iterable[Section]],
        known: dict[str, str],
        report: IndexReport,
    ) -> None:
        from potard.tools.indexing.pipeline import make_passages  # Haystack is slow to import.

        try:
            self.library.put(source, digest, make_passages(source, sections()))
        except PotardError:
            # Unless only the filter is new, old passages would cite text that is gone.
            if source in known and known[source].split()[0] != digest.split()[0]:
                self._remove([source], report)
            raise
        known[source] = digest
        report.indexed.append(source)

    def _embed(self, report: IndexReport, progress: Progress) -> IndexReport:
        self.vectors.verify()  # The last call may have been cut short in the middle of a write.
        total, done = self.vectors.pending, 0
        if total or self.library.removed():
            progress("Embedding passages", done, total)
            for size in self.vectors.update(self.embed):
                done += size
                progress("Embedding passages", done, total)
            if not self.vectors.verify():
                raise PotardError(
                    f"The vectors in {self.library.folder} were not saved. Is the disk full? "
                    "The passages are kept, and the same command finishes the job."
                )
        report.passages = len(self.library)
        return report


@contextmanager
def _noting(report: IndexReport) -> Iterator[None]:
    """One bad source is named, and the rest go on."""
    try:
        yield
    except PotardError as error:
        report.errors.append(str(error))


def _digest(path: Path, categories: Collection[str], known: str) -> str:
    """A dump's categories are kept after its hash, and new ones add to them."""
    _, *earlier = known.split("\n")
    wanted = sorted({*earlier, *categories}) if kind_of(path) == DUMP else []
    return "\n".join([_hash(path) + READER_VERSIONS.get(kind_of(path), ""), *wanted])


def _hash(path: Path) -> str:
    try:
        str(path).encode()
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except UnicodeError:
        raise PotardError(f"{str(path)!a}: its name is not UTF-8. Rename it.") from None
    except OSError as error:
        raise PotardError(f"{path}: {error.strerror}.") from error


def _within(paths: Iterable[str], roots: list[Path]) -> list[str]:
    folders = set(roots)
    return [path for path in paths if folders.intersection([Path(path), *Path(path).parents])]
