import java.util.ArrayList;
import java.util.List;

/** Objects that die young: temporaries that never escape, and small lists and boxes that do. */
final class ShortLived implements Kernel {
    private record Vec(double x, double y, double z) {
        Vec plus(Vec other) {
            return new Vec(x + other.x, y + other.y, z + other.z);
        }

        Vec times(double factor) {
            return new Vec(x * factor, y * factor, z * factor);
        }

        double dot(Vec other) {
            return x * other.x + y * other.y + z * other.z;
        }
    }

    private record Sample(Long id, Vec position) {}

    private final List<List<Sample>> recent = new ArrayList<>();

    @Override
    public long run(int size, long seed) {
        Rng rng = new Rng(seed);
        long sum = 0;
        for (int i = 0; i < size; i++) {
            List<Sample> path = trace(rng);
            if (recent.size() == 64) recent.clear();
            recent.add(path);
            for (Sample sample : path)
                sum += sample.id() + (long) sample.position().dot(sample.position());
        }
        return sum;
    }

    private static List<Sample> trace(Rng rng) {
        List<Sample> path = new ArrayList<>();
        Vec position = new Vec(0, 0, 0), velocity = new Vec(rng.nextDouble(), rng.nextDouble(), 9);
        for (int steps = 4 + rng.nextInt(12); steps > 0; steps--) {
            velocity = velocity.times(0.98).plus(new Vec(0, 0, -9.8).times(0.1));
            position = position.plus(velocity.times(0.5));
            path.add(new Sample((long) rng.nextInt(100_000), position));
        }
        return path;
    }
}
