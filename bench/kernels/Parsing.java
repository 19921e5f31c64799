import java.util.ArrayList;
import java.util.List;

/** Writes CSV with a StringBuilder and reads it back by character; a few fields are malformed. */
final class Parsing implements Kernel {
    private static final String[] CITIES = {
        "Oslo", "Lima, Peru", "Zürich", "the \"Old\" Town", "Nairobi"
    };

    @Override
    public long run(int size, long seed) {
        String text = write(size, new Rng(seed));
        long sum = 0;
        List<String> fields = new ArrayList<>();
        StringBuilder field = new StringBuilder();
        boolean quoted = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"') {
                if (quoted && text.charAt(i + 1) == '"') field.append(text.charAt(++i));
                else quoted = !quoted;
            } else if (quoted || (c != ',' && c != '\n')) {
                field.append(c);
            } else {
                fields.add(field.toString());
                field.setLength(0);
                if (c == '\n') {
                    sum = sum * 31 + value(fields);
                    fields.clear();
                }
            }
        }
        return sum;
    }

    private static String write(int rows, Rng rng) {
        StringBuilder out = new StringBuilder();
        for (int row = 0; row < rows; row++) {
            out.append(rng.nextLong() >> 20).append(",\"");
            out.append(CITIES[rng.nextInt(CITIES.length)].replace("\"", "\"\"")).append("\",");
            out.append(rng.nextInt(100_000) / 100.0)
                    .append(',')
                    .append(row % 3 == 0 ? "open," : "closed,");
            out.append(rng.nextInt(100) == 0 ? "n/a" : Integer.toString(rng.nextInt(500)))
                    .append('\n');
        }
        return out.toString();
    }

    private static long value(List<String> fields) {
        long value = Long.parseLong(fields.get(0)) + fields.get(1).length();
        value += Math.round(Double.parseDouble(fields.get(2)) * 100);
        value +=
                switch (fields.get(3)) {
                    case "open" -> 1;
                    case "closed" -> 2;
                    default -> throw new IllegalArgumentException(fields.get(3));
                };
        try {
            return value + Integer.parseInt(fields.get(4));
        } catch (NumberFormatException e) {
            return -value;
        }
    }
}
