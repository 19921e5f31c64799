"""Print the seconds that JayDeBeApi takes to fetch 100,000 rows of four columns from H2.

Usage: fetch.py H2_JAR. It prints a JSON list: the first fetch, and the best of the later ones.
"""

import json
import sys
import time

import jaydebeapi

ROWS = 100_000
ROUNDS = 4
FILL = f"""create table item as select cast(x as int) id, 'item ' || x name,
    cast(x as double) / 4 weight, x * x big from system_range(1, {ROWS})"""


def fetch(cursor):
    began = time.perf_counter()
    cursor.execute("select * from item")
    rows = cursor.fetchall()
    seconds = time.perf_counter() - began
    assert len(rows) == ROWS and rows[-1] == (ROWS, f"item {ROWS}", ROWS / 4, ROWS**2)
    return seconds


connection = jaydebeapi.connect("org.h2.Driver", "jdbc:h2:mem:", jars=sys.argv[1])
with connection, connection.cursor() as cursor:
    cursor.execute(FILL)
    first, *later = (fetch(cursor) for _ in range(ROUNDS))
print(json.dumps([first, min(later)]))
