from django.utils.translation import gettext as _

from qizhongjixie.accounts.forms import UserForm
from qizhongjixie.accounts.trail import Detail, Details, Topic, among, describes, in_summary, of_form


@describes(Topic.ACCOUNTS, "user", "token")
def accounts() -> Details:
    # The name that `issue_token` gives a token by default.
    summaries = in_summary("name", among({"command line": _("Command line")}))
    return of_form(UserForm.base_fields) | {"user": Detail(_("User"))} | summaries
