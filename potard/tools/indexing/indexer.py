"""Keeping the library in step with the user's files."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from potard.errors import PotardError
from potard.files import sole_writer
from potard.progress import Progress, silent
from potard.stores.library import Library
from potard.stores.vectors import VectorIndex, Vectors
from potard.tools.indexing.readers import is_readable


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
        self, paths: Iterable[Path], *, rebuild: bool = False, progress: Progress = silent
    ) -> IndexReport:
        """Index new and changed files, and forget those that have left the given folders."""
        roots = [path.expanduser().resolve() for path in paths]
        if missing := [str(root) for root in roots if not root.exists()]:
            raise PotardError(f"No such file or folder: {', '.join(missing)}")
        report = IndexReport()
        with sole_writer(self.library.folder):
            self.vectors.clear() if rebuild else self.vectors.check()
            known = {file.path: file.digest for file in self.library.files()}
            self._remove(
                [path for path in _within(known, roots) if not Path(path).exists()], report
            )
            files = list(dict.fromkeys(_documents(roots, report)))
            for done, path in enumerate(files):
                progress(f"Reading {path.name}", done, len(files))
                self._read(path, known.get(str(path)), report)
            return self._embed(report, progress)

    def remove(self, paths: Iterable[Path]) -> IndexReport:
        """Forget files, or all the files of a folder. The files themselves are not touched."""
        report = IndexReport()
        with sole_writer(self.library.folder):
            self.vectors.check()
            known = [file.path for file in self.library.files()]
            found = {path: _within(known, [path.expanduser().resolve()]) for path in paths}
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

    def _read(self, path: Path, indexed_digest: str | None, report: IndexReport) -> None:
        try:
            str(path).encode()
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except UnicodeError:
            report.errors.append(f"{str(path)!a}: its name is not UTF-8. Rename it.")
            return
        except OSError as error:
            report.errors.append(f"{path}: {error.strerror}.")
            return
        if digest == indexed_digest:
            report.unchanged.append(str(path))
            return
        from potard.tools.indexing.pipeline import read_passages  # Haystack is slow to import.

        try:
            self.library.put(str(path), digest, read_passages(path))
            report.indexed.append(str(path))
        except PotardError as error:
            report.errors.append(str(error))
            if indexed_digest:  # Its old passages would cite text that the file no longer has.
                self._remove([str(path)], report)

    def _embed(self, report: IndexReport, progress: Progress) -> IndexReport:
        total, done = self.vectors.pending, 0
        if total or self.library.removed():
            progress("Embedding passages", done, total)
            for size in self.vectors.update(self.embed):
                done += size
                progress("Embedding passages", done, total)
        report.passages = len(self.library)
        return report


def _within(paths: Iterable[str], roots: list[Path]) -> list[str]:
    return [path for path in paths if any(Path(path).is_relative_to(root) for root in roots)]


def _documents(roots: list[Path], report: IndexReport) -> Iterator[Path]:
    for root in roots:
        if not root.is_dir():
            yield root
            continue
        for path in sorted(root.rglob("*")):
            is_hidden = any(part.startswith(".") for part in path.relative_to(root).parts)
            if is_hidden or not path.is_file():
                continue
            if is_readable(path):
                yield path.resolve()
            else:
                report.skipped.append(str(path))
