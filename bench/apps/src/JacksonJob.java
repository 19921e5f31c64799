import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Takes records and beans to JSON and back, by data binding and as a tree. */
public final class JacksonJob {
    public enum Status {
        OPEN,
        PAID,
        SHIPPED
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    @JsonSubTypes({@JsonSubTypes.Type(Card.class), @JsonSubTypes.Type(Invoice.class)})
    public interface Payment {}

    public record Card(@JsonProperty("last_digits") int lastDigits) implements Payment {}

    public record Invoice(String reference, int days) implements Payment {}

    public record Line(String product, BigDecimal price, double weight) {}

    public static final class Order {
        public long id;
        public Payment payment;
        public List<Line> lines = new ArrayList<>();
        public Map<String, String> notes;
        private Status status;

        public Status getStatus() {
            return status;
        }

        public void setStatus(Status status) {
            this.status = status;
        }
    }

    public static void main(String[] args) throws Exception {
        Prose prose = new Prose();
        List<Order> orders = new ArrayList<>();
        for (int id = 0; id < 4000; id++) {
            Order order = new Order();
            order.id = id;
            order.setStatus(Status.values()[prose.number(3)]);
            order.payment =
                    id % 3 == 0 ? new Invoice(prose.word(), 30) : new Card(prose.number(10_000));
            order.notes = Map.of("gift", "\"" + prose.words(8) + "\"\n");
            for (int n = prose.number(5); n >= 0; n--) {
                order.lines.add(
                        new Line(
                                prose.words(2),
                                BigDecimal.valueOf(prose.number(99_999), 2),
                                prose.number(999) / 7.0));
            }
            orders.add(order);
        }
        ObjectMapper mapper = new ObjectMapper();
        byte[] json = mapper.writeValueAsBytes(orders);
        List<Order> copy = mapper.readValue(json, new TypeReference<List<Order>>() {});
        if (!Arrays.equals(json, mapper.writeValueAsBytes(copy)))
            throw new AssertionError("the round trip changed it");
        JsonNode tree = mapper.readTree(json);
        System.out.println(json.length + " bytes, hash " + Arrays.hashCode(json));
        System.out.println(tree.findValues("last_digits").size() + " cards");
        System.out.println(tree.get(1234).toPrettyString());
    }
}
