"""What `qizhongjixie --help` prints. It needs no settings, so it is quick, and works while a setting is wrong."""

from qizhongjixie.environment import say_before_django
from qizhongjixie.messages import Message

COMMANDS = {
    Message("Inspections and brakes"): {
        "serve": Message("serve the site; add --demo for a simulated fleet"),
        "analyze": Message("import inspection files, mine rules and train a tree"),
        "signals": Message("print the defect rates that stand out, by item, group and period"),
        "forecast": Message("list the cranes to inspect next"),
        "reliability": Message("print downtime, breakdown risks, precursors and wear"),
        "report": Message("write the analysis of a period as PDF or docx"),
        "diagnose": Message("diagnose a mine hoist's brake log"),
        "verify_run": Message("check a stored run's rules against mlxtend"),
        "papers": Message("reproduce the two source papers, with their figures beside ours"),
    },
    Message("Running a site"): {
        "worker": Message("run workers beside MySQL and Redis"),
        "backup": Message("save all records and files into one archive"),
        "restore": Message("load an archive into an empty site"),
        "reset_admin": Message("get back in as an administrator"),
        "issue_token": Message("print a new API token for a user"),
        "tidy": Message("delete files, jobs and sessions that nothing needs"),
    },
}
USAGE = Message("usage: qizhongjixie COMMAND [OPTIONS]\n       qizhongjixie --version")
MORE = Message(
    "`qizhongjixie COMMAND --help` gives a command's options; `qizhongjixie help` lists Django's commands too."
)


def overview() -> str:
    lines = [say_before_django(USAGE), ""]
    for heading, commands in COMMANDS.items():
        lines.append(say_before_django(heading))
        lines += [*(f"  {name:13}{say_before_django(does)}" for name, does in commands.items()), ""]
    return "\n".join([*lines, say_before_django(MORE)])
