import java.sql.*;

/** Transactions and a join on a database on disk. Derby compiles each statement to a class. */
public final class DerbyJob {
    public static void main(String[] args) throws SQLException {
        try (Connection database = DriverManager.getConnection("jdbc:derby:staff;create=true");
                Statement statement = database.createStatement()) {
            database.setAutoCommit(false);
            statement.execute(
                    "create table staff (id int primary key, boss int, pay decimal(9, 2))");
            PreparedStatement insert =
                    database.prepareStatement("insert into staff values (?, ?, ?)");
            for (int id = 0; id < 1000; id++) {
                insert.setInt(1, id);
                insert.setInt(2, id % 7);
                insert.setDouble(3, id * 1.25);
                insert.executeUpdate();
            }
            database.commit();
            System.out.println(statement.executeUpdate("delete from staff where pay > 100"));
            database.rollback();
            ResultSet teams =
                    statement.executeQuery(
                            "select b.id, count(*), avg(s.pay) from staff s"
                                    + " join staff b on s.boss = b.id group by b.id order by 3 desc");
            while (teams.next()) {
                System.out.println(
                        teams.getInt(1) + " " + teams.getInt(2) + " " + teams.getString(3));
            }
            try {
                insert.executeUpdate();
            } catch (SQLIntegrityConstraintViolationException e) {
                System.out.println(e.getSQLState());
            }
            database.commit();
        }
    }
}
