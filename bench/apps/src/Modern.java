import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A small program in today's Java, whose time goes into linking invokedynamic call sites. */
public final class Modern {
    sealed interface Outcome {}

    record Served(int bytes) implements Outcome {}

    record Failed(int status) implements Outcome {}

    record Request(String method, String path, double millis, Outcome outcome) {}

    private static final Pattern LINE =
            Pattern.compile("(?<method>GET|POST) (?<path>/\\S*) (\\d{3}) (\\d+) ([\\d.]+)ms");

    private static final String LOG =
            """
            GET /index.html 200 5120 3.5ms
            POST /api/orders 201 88 41.25ms
            GET /api/orders 200 20480 17.0ms
            not a request
            GET /missing 404 0 0.75ms
            POST /api/orders 503 0 1200.5ms
            GET /index.html 200 5120 2.25ms
            """;

    public static void main(String[] args) {
        List<Request> requests =
                LOG.lines()
                        .map(LINE::matcher)
                        .filter(Matcher::matches)
                        .map(Modern::parse)
                        .distinct()
                        .toList();
        requests.stream()
                .sorted(Comparator.comparingDouble(Request::millis).reversed())
                .forEach(
                        request ->
                                System.out.println(
                                        request.path() + ": " + describe(request.outcome())));
        requests.stream()
                .collect(
                        Collectors.groupingBy(
                                Request::path,
                                TreeMap::new,
                                Collectors.averagingDouble(Request::millis)))
                .forEach(
                        (path, mean) ->
                                System.out.printf(Locale.ROOT, "%-14s %,9.2f ms%n", path, mean));
        requests.stream()
                .filter(request -> request.outcome() instanceof Failed)
                .findFirst()
                .ifPresent(System.out::println);
    }

    private static Request parse(Matcher line) {
        int status = Integer.parseInt(line.group(3));
        Outcome outcome =
                status < 400 ? new Served(Integer.parseInt(line.group(4))) : new Failed(status);
        return new Request(
                line.group("method"),
                line.group("path"),
                Double.parseDouble(line.group(5)),
                outcome);
    }

    private static String describe(Outcome outcome) {
        return switch (outcome) {
            case Served(int bytes) when bytes >= 1024 -> bytes / 1024 + " KiB";
            case Served(int bytes) -> bytes + " bytes";
            case Failed(int status) -> "error " + status;
        };
    }
}
