"""The four kinds of long work. Each is made ready on inspections of its own, and knows what a whole result is."""

from tests.faults.people import new_rows

SIZE = 60
# The whole fleet's analysis comes and goes beside the work, and is no part of its result.
DATASETS = "preprocessing_dataset WHERE NOT automatic"
OF_STUDIES = f"WHERE dataset_id IN (SELECT id FROM {DATASETS})"


def runs_and_rules(runs, rules):
    return f"{runs} {OF_STUDIES}", f"{rules} WHERE run_id IN (SELECT id FROM {runs} {OF_STUDIES})"


class Work:
    def __init__(self, stage, size=SIZE):
        self.stage, self.person, self.rows = stage, stage.person, new_rows(size)
        self.prepare()
        self.tables += (f"accounts_auditevent WHERE action = '{self.action}'",)
        self.before = stage.counts(*self.tables)

    def added(self):
        return [count - self.before[table] for table, count in self.stage.counts(*self.tables).items()]

    def assert_nothing_is_visible(self):
        assert not any(self.added())

    def assert_stored_once(self, job):
        number = self.stage.result(job)
        assert self.added() == [*self.expected(number), 1]
        self.person.get(self.stage.job(job, "result_url"))


class Import(Work):
    task, action = "import_upload", "upload.import"
    tables = ("xcjy_data", "inspections_finding", "inspections_upload WHERE status = 'imported'")

    def prepare(self):
        self.draft = self.stage.draft(self.rows)

    def start(self):
        return self.person.start_import(self.draft)

    def expected(self, upload):
        # Of every three inspections, one has two defects and one has one.
        return len(self.rows), len(self.rows), 1


class Preprocessing(Work):
    task, action = "make_dataset", "dataset.create"
    tables = (DATASETS, f"ycl_data {OF_STUDIES}", f"ycljc_data {OF_STUDIES}")

    def prepare(self):
        self.upload = self.stage.imported(self.rows)

    def start(self):
        return self.person.submit("/datasets/new/", uploads=self.upload)

    def expected(self, dataset):
        return 1, len(self.rows), len(self.rows)


class Mining(Work):
    task, action = "mine", "association_run.create"
    tables = runs_and_rules("associations_associationrun", "gz_data")

    def prepare(self):
        self.dataset = self.stage.dataset(self.rows)

    def start(self):
        return self.person.submit(f"/rules/new/{self.dataset}/", level="attribute")

    def expected(self, run):
        # Track => operation test, and the reverse.
        return 1, 2


class Training(Mining):
    task, action = "train_tree", "tree.train"
    tables = runs_and_rules("trees_treerun", "gzjcs_data")

    def start(self):
        return self.person.submit(f"/trees/new/{self.dataset}/")

    def expected(self, run):
        counted = self.stage.query(f"SELECT COUNT(*), SUM(cases) FROM gzjcs_data WHERE run_id = {run}")[0]
        assert counted[1] == len(self.rows)
        return 1, counted[0]


KINDS = (Import, Preprocessing, Mining, Training)
