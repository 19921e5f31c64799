"""JayDeBeApi on H2, whose jar is the argument."""

import sys
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal

import jaydebeapi

URL = "jdbc:h2:mem:shop"
COLUMNS = """id int primary key, big bigint, small smallint, name varchar(40), weight double,
    ratio real, price decimal(9, 2), whole decimal(20), sold boolean, born date, opens time,
    seen timestamp, data varbinary(9)"""
ROWS = [
    (1, 2**40, 3, "Zoë 😀", 1.5, 0.1, Decimal("19.99"), 10**15, True, "2020-02-29", "08:30:00"),
    (2, -1, None, "", 1e300, None, "0.10", None, False, None, None),
]


def count_rows():
    other = jaydebeapi.connect("org.h2.Driver", URL, {"user": "sa", "password": ""})
    with other, other.cursor() as cursor:
        cursor.execute("select count(*) from item")
        return cursor.fetchone()


connection = jaydebeapi.connect("org.h2.Driver", URL, ["sa", ""], sys.argv[1])
with connection, connection.cursor() as cursor:
    cursor.execute(f"create table item ({COLUMNS})")
    extras = jaydebeapi.Timestamp(2021, 3, 4, 5, 6, 7, 890000), jaydebeapi.Binary(b"abc")
    cursor.executemany(
        f"insert into item values ({', '.join('?' * 13)})", [r + extras for r in ROWS]
    )
    print(cursor.rowcount)
    cursor.execute("select * from item where id > ? order by id", [0])
    print(*cursor.description, sep="\n")
    for *values, data in cursor.fetchall():
        print(values, data, bytes(data))

    connection.jconn.setAutoCommit(False)
    cursor.execute("delete from item")
    connection.rollback()
    cursor.execute("select id, name from item order by id")
    key, name = cursor.fetchmany(1)[0]
    cursor.execute("select name = ? from item where id = ?", [name, key])
    print(cursor.fetchall(), key + 1, key.toString())
    with ThreadPoolExecutor() as pool:
        print(pool.submit(count_rows).result())
    try:
        cursor.execute("insert into item (id) values (1)")
    except jaydebeapi.DatabaseError as error:
        print(error, error.args[0].getSQLState())
