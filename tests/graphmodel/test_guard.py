"""What a user's query may say, and what they are told when it says something else."""

import pytest

from driftgraph.errors import QueryError
from driftgraph.graphmodel.cypher_text import bound
from driftgraph.graphmodel.guard import check_plan, checked_text
from driftgraph.graphmodel.shipped import shipped_queries

# One of each statement in Ladybug 0.17's grammar that is not a plain query.
LADYBUG = [
    "COPY Word FROM 'f.csv'",
    "COPY (MATCH (w:Word) RETURN w.text) TO 'f.csv'",
    "EXPORT DATABASE 'f'",
    "IMPORT DATABASE 'f'",
    "ATTACH 'f' AS other (dbtype lbug)",
    "DETACH other",
    "USE other",
    "USE GRAPH other",
    "CREATE GRAPH other",
    "CREATE MACRO twice(x) AS x * 2",
    "CREATE INDEX i FOR (w:Word) ON (w.count)",
    "CREATE USER someone",
    "COMMENT ON TABLE Word IS 'x'",
    "DROP TABLE Word",
    "ALTER TABLE Word RENAME TO Other",
    "BEGIN TRANSACTION",
    "COMMIT",
    "ROLLBACK",
    "CHECKPOINT",
    "LOAD EXTENSION 'f'",
    "FORCE INSTALL json",
    "UNINSTALL json",
    "UPDATE json",
    "PROFILE RETURN 1",
    "EXPLAIN RETURN 1",
    "CALL threads=1",
    "CALL read_csv_serial('f.csv') RETURN *",
    "LOAD FROM 'f.csv' RETURN *",
    "MATCH (w:Word) SET w.score = 0",
    "MATCH (w:Word) DETACH DELETE w",
    "MERGE (:Word {text: 'x'})",
    "RETURN nextval('s')",
]
NEO4J = [
    "WITH 1 AS x LOAD CSV FROM 'file:///f.csv' AS row RETURN row",
    "CALL dbms.components()",
    "RETURN apoc.version()",
    "SHOW USERS",
    "GRANT ROLE admin TO someone",
    "MATCH (w) CALL (w) { REMOVE w.q } IN TRANSACTIONS",
]
HIDDEN = [
    "RETURN 1; MATCH (w:Word) DELETE w",
    "RETURN 1 /* ' */ ; COPY (RETURN 1) TO 'f.csv' //'",
    "UNWIND [1] AS x WITH x WHERE x=1LOAD FROM 'f.csv' RETURN *",
    "RETURN 1 UNION CALL/**/show_tables() RETURN *",
    # Ladybug's client would paste the value into the string, and a quotation mark in the value would end it.
    'RETURN "to_json($x)", $x',
    "RETURN $x AS `TO_JSON( $x )`",
]


@pytest.mark.parametrize("query", LADYBUG + NEO4J + HIDDEN)
def test_a_query_may_only_read(query):
    with pytest.raises(QueryError, match="not allowed"):
        checked_text(query)


def test_neo4js_plan_is_checked_too():
    with pytest.raises(QueryError, match="LoadCSV"):
        check_plan({"operatorType": "ProduceResults@neo4j", "children": [{"operatorType": "LoadCSV@neo4j"}]})


@pytest.mark.parametrize(
    ("query", "told"),
    [
        ("MATC (w:Word) RETURN w", "Did you mean MATCH"),
        ("retrun 1", "Did you mean RETURN"),
        ("SELECT text FROM Word", "Begin with MATCH"),
        ("(w:Word) RETURN w", r"begin with '\(w"),
        ("// nothing", "empty"),
        ("MATCH (w;Word) RETURN w", "semicolon"),
        ("MATCH (w:Word {text: 'use}) RETURN w", "never closed"),
        ("MATCH (w:Word {text: ‘use’}) RETURN w", "curly"),
        ("MATCH (w:Word) RETURN w.text.lower()", "toLower"),
    ],
)
def test_a_typo_is_a_syntax_error(query, told):
    with pytest.raises(QueryError, match=f"syntax error.*{told}"):
        checked_text(query)


def test_a_mistyped_name_lists_the_shipped_queries():
    with pytest.raises(QueryError, match=r"no shipped query 'word_tis'.*word_tiss"):
        checked_text("word_tis")


@pytest.mark.parametrize("query", [*shipped_queries().values(), "match(w) return 'it\\'s; ‘set’' AS `use`;"])
def test_a_query_that_reads_is_let_through(query):
    assert "RETURN" in checked_text(query).upper()


def test_parameters_are_found_only_in_code():
    query = "RETURN $a, '$b', `$c`, $`d e`, $0 // $f"
    given = dict.fromkeys(["a", "b", "c", "d e", "0", "f"])
    assert list(bound(query, given)) == ["a", "d e", "0"]
    with pytest.raises(QueryError, match=r"uses \$a, \$0, with no value.*--param a="):
        bound(query, {"d e": 1})
