from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def imported(chit):
    """The rule text that a file turns into, or else the error."""

    def run(data, *options, name="sheet.csv"):
        if data is not None:
            Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
        out = Path("out.chit")
        out.unlink(missing_ok=True)
        result = chit("import", name, "--out", out, *options)
        assert out.exists() == (result.exit_code == 0)
        return out.read_text(encoding="utf-8") if out.exists() else " ".join(result.output.split())

    return run
