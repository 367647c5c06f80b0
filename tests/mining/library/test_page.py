import os
import re
import subprocess
import sys
from datetime import date

from mining.demo import layouts
from mining.demo.breakdowns import breakdown_log, simulate_breakdowns
from mining.demo.fleet import simulate_fleet
from mining.demo.register import cranes_of
from tests.support import ROOT

CHECKS = """
assert len(data.inspections) == {inspections} and len(data.breakdowns) == {breakdowns}
assert len(rules) and len(model.rules_frame()) > 1 and signals.attrs["coverage"]["comparisons"] and len(precursors)
"""


def test_the_pages_code_runs_without_django_and_writes_only_the_picture(tmp_path):
    until = date(2024, 12, 31)
    fleet = simulate_fleet(200, until=until)
    log = breakdown_log(fleet, simulate_breakdowns(fleet, cranes_of(fleet, 0), 0, until))
    layouts.free_text(fleet).to_excel(tmp_path / "ledger.xlsx", index=False)
    log.to_csv(tmp_path / "breakdowns.csv", index=False)

    code = ""
    for page in ("docs/library.md", "docs/zh/library.md"):
        code += "".join(re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL))
        code += CHECKS.format(inspections=len(fleet.inspections), breakdowns=len(log))
        code += "del data, rules, model, signals, precursors\n"
    code += "import sys; assert 'django' not in sys.modules"
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONUTF8": "1", "QZJX_DATA_DIR": str(tmp_path / "data")}
    run = subprocess.run(
        [sys.executable, "-"], input=code, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8"
    )
    assert run.returncode == 0, run.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["breakdowns.csv", "ledger.xlsx", "tree.svg"]
