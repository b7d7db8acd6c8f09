import re
from pathlib import Path

import pytest
from pydantic import BaseModel

from potard.config import Settings

DOCS = Path(__file__).parents[1] / "docs"


@pytest.mark.parametrize("page", ["api.md", "strategies.md"])
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)
    assert "assert" in example
    exec(example, {})


def test_every_setting_is_documented():
    table = (DOCS / "configuration.md").read_text("utf-8").split("## ")[2]
    names = set()
    for name, value in Settings(preset="small"):
        names |= {f"{name}.{key}" for key, _ in value} if isinstance(value, BaseModel) else {name}
    assert set(re.findall(r"^\| `([\w.]+)`", table, re.MULTILINE)) == names
