"""What an analyst would write instead: read the ledger, mine it and fit a tree.

Given a SQLite file or a MySQL URL too, it stores the raw, boolean and categorical tables there, without indexes.
"""

import sqlite3
import sys

import pandas as pd
from mlxtend.frequent_patterns import association_rules, fpgrowth
from sklearn.tree import DecisionTreeClassifier

from inspections.language.attributes import ATTRIBUTES


def store(tables: dict[str, pd.DataFrame], database: str) -> None:
    """With the quickest driver and settings of `to_sql` that were found for each database."""
    if database.startswith("mysql://"):
        from sqlalchemy import create_engine

        with create_engine(f"{database}?charset=utf8mb4").begin() as connection:
            for name, table in tables.items():
                table.to_sql(name, connection, index=False, chunksize=10_000)
    else:
        for name, table in tables.items():
            table.to_sql(name, sqlite3.connect(database), index=False, chunksize=5000)


if __name__ == "__main__":
    ledger = pd.read_excel(sys.argv[1], engine="calamine")
    defects = ledger[list(ATTRIBUTES)] == "×"
    rules = association_rules(fpgrowth(defects, 0.05, use_colnames=True), min_threshold=0.6)
    tree = DecisionTreeClassifier(criterion="entropy").fit(defects, ledger["verdict"])
    if len(sys.argv) > 2:
        boolean = ledger[["report_no"]].join(defects.astype(int))
        categorical = ledger[["report_no", *ATTRIBUTES, "verdict"]]
        store({"raw": ledger, "boolean": boolean, "categorical": categorical}, sys.argv[2])
    print(len(rules), tree.get_n_leaves())
