// An object that a loop replaces on each turn keeps its identity when it is taken apart.
import static support.Report.*;

public class CarriedObjects {
    static final int CALLS = 10_000;

    static class Node {
        int value;
        Node next;

        Node(int value) { this.value = value; }
    }

    static int turnsAtStart(int turns) {
        Node start = new Node(0), current = start;
        int count = 0;
        for (int i = 0; i < turns; i++) {
            if (current == start) count++;
            current = new Node(i);
        }
        return count;
    }

    static boolean endsAtStart(int turns) {
        Node start = new Node(0), current = start;
        for (int i = 0; i < turns; i++) current = new Node(i);
        return current == start;
    }

    static int turnsOnACycle(int turns) {
        Node current = new Node(0);
        current.next = current;
        int count = 0;
        for (int i = 0; i < turns; i++) {
            if (current.next == current) count++;
            Node following = new Node(i);
            following.next = current.next;
            current = following;
        }
        return count;
    }

    public static void main(String[] args) {
        int atStart = 0, ending = 0, onACycle = 0;
        for (int i = 0; i < CALLS; i++) {
            atStart += turnsAtStart(i % 3);
            ending += endsAtStart(i % 3) ? 1 : 0;
            onACycle += turnsOnACycle(i % 3);
        }
        show("identity", atStart, ending, onACycle);
    }
}
