import re
import shutil
import subprocess

from tests.support import ROOT, unavailable


def test_the_worked_example_prints_what_the_manual_says(embedded_site, tmp_path):
    for program in ("bash", "curl", "jq"):
        shutil.which(program) or unavailable(f"{program} is not installed")
    manual = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
    script, printed = re.search(r"```bash\n(.*?)```.*?```json\n(.*?)```", manual, re.DOTALL).groups()
    embedded_site.serve()
    variables = {"SITE": embedded_site.url, "TOKEN": embedded_site.run("issue_token", "admin").stdout.strip()}

    environment = embedded_site.environment | variables | {"no_proxy": "127.0.0.1"}
    ran = subprocess.run(["bash", "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr, ran.stdout) == (0, "", printed)
