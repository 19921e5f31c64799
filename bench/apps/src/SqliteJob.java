import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import org.sqlite.Function;

/** Crosses JNI both ways, with strings, arrays, a callback into Java and an exception. */
public final class SqliteJob {
    public static void main(String[] args) throws Exception {
        Prose prose = new Prose();
        try (Connection db = DriverManager.getConnection("jdbc:sqlite:" + args[0] + "/notes.db");
                Statement sql = db.createStatement()) {
            sql.execute("pragma synchronous = off");
            sql.execute(
                    "create table note (id integer primary key, topic text, body text, score real, data blob)");
            db.setAutoCommit(false);
            try (PreparedStatement insert =
                    db.prepareStatement("insert into note values (?, ?, ?, ?, ?)")) {
                for (int id = 0; id < 30_000; id++) {
                    insert.setInt(1, id);
                    insert.setString(2, prose.word());
                    insert.setString(3, prose.words(6));
                    insert.setDouble(4, prose.number(1000) / 8.0);
                    insert.setBytes(5, prose.word().getBytes());
                    insert.executeUpdate();
                }
            }
            db.commit();
            long hash = 0;
            try (ResultSet rows = sql.executeQuery("select * from note order by id")) {
                while (rows.next()) {
                    hash =
                            hash * 31
                                    + rows.getLong("id")
                                    + rows.getString("body").hashCode()
                                    + Double.hashCode(rows.getDouble("score"))
                                    + Arrays.hashCode(rows.getBytes("data"));
                }
            }
            System.out.println("hash " + hash);
            Function.create(
                    db,
                    "java_hash",
                    new Function() {
                        @Override
                        protected void xFunc() throws SQLException {
                            result(value_text(0).hashCode());
                        }
                    });
            try (ResultSet rows =
                    sql.executeQuery(
                            "select topic, count(*), sum(java_hash(body)) from note group by 1 order by 2 desc, 1 limit 10")) {
                while (rows.next())
                    System.out.println(
                            rows.getString(1) + " " + rows.getInt(2) + " " + rows.getLong(3));
            }
            try {
                sql.execute("insert into note (id) values (1)");
            } catch (SQLException e) {
                System.out.println(e.getMessage());
            }
        }
    }
}
