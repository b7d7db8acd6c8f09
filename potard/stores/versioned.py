"""JSON files that carry a format version."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from potard.errors import PotardError, problems
from potard.files import check_format

_Model = TypeVar("_Model", bound=BaseModel)


class _Versioned(BaseModel):
    format: int = 1


def read_versioned(model: type[_Model], path: Path, supported: int) -> _Model:
    content = path.read_bytes()
    check_format(path.parent, parse(_Versioned, content, str(path)).format, supported)
    return parse(model, content, str(path))


def parse(model: type[_Model], content: bytes, place: str) -> _Model:
    try:
        return model.model_validate_json(content)
    except ValidationError as error:
        raise PotardError(f"{place}: {problems(error)}.") from error
