from django.apps import AppConfig


class AnalysisConfig(AppConfig):
    name = "mining.analysis"

    def ready(self) -> None:
        from mining.associations.models import AssociationRun
        from mining.preprocessing.models import Dataset
        from mining.trees.models import TreeRun
        from qizhongjixie.jobs.results import unlink_when_deleted

        unlink_when_deleted(Dataset, AssociationRun, TreeRun)
