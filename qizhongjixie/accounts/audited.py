from django.utils.translation import gettext as _

from qizhongjixie.accounts.forms import UserForm
from qizhongjixie.accounts.trail import Detail, Details, Topic, describes, of_form


@describes(Topic.ACCOUNTS, "user", "token")
def accounts() -> Details:
    return of_form(UserForm.base_fields) | {"user": Detail(_("User"))}
