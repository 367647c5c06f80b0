from qizhongjixie.accounts.trail import Details, Topic, describes


@describes(Topic.RECORDS, "grouping")
def groupings() -> Details:
    return {}
