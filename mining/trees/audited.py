from django.utils.translation import gettext as _

from mining.preprocessing.options import Level
from mining.trees.models import Algorithm
from qizhongjixie.accounts.trail import Detail, Details, Topic, among, describes


@describes(Topic.ANALYSIS, "tree")
def trees() -> Details:
    return {
        "dataset": Detail(_("Dataset")),
        "level": Detail(_("What the tree may ask about"), among(Level.choices)),
        "algorithm": Detail(_("Method"), among(Algorithm.choices)),
    }
