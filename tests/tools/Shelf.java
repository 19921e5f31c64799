package shop.in;

import java.util.AbstractList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Has one of each thing that a stub must get right. */
public class Shelf<T extends Comparable<T>> extends AbstractList<T> {
    public static final int LIMIT = 3;
    public String from;
    public long size;

    public enum Side { LEFT, None }

    public static class Label<T> {
        public T text;
    }

    public class Slot {
        public Slot(List<T> items) {}
        public T item() { return null; }
    }

    public static class Stack {}

    public static class Jammed extends java.io.IOException {}

    static { if (LIMIT > 0) System.exit(9); }

    public Shelf(T first) {}

    @Override public T get(int index) { return null; }
    @Override public int size() { return 0; }

    public String add(double weight, double price, double tax) { return ""; }
    public int weigh(int grams) { return 0; }
    public String weigh(String unit) { return ""; }
    public static boolean weigh(boolean gross) { return false; }
    public <R> Label<R> label(Function<? super T, ? extends R> lambda) { return null; }
    public static <R> List<R> none() { return null; }
    public static double sum(double... values) { return 0; }
    public Map<String, List<Integer>> index() { return null; }
    public Absent absent() { return null; }
    public int str(int self) { return 0; }
    public void java() {}
    public Stack Stack(int index) { return null; }
    protected void guarded() {}
}

class Absent {}
