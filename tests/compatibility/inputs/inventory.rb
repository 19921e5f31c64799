# Blocks, mixins, method_missing, fibers, threads, regular expressions and calls into Java.
require 'java'

Item = Struct.new(:name, :count) do
  include Comparable

  def <=>(other)
    [count, name] <=> [other.count, other.name]
  end
end

class Recorder
  def method_missing(name, *arguments)
    "#{name}(#{arguments.join(', ')})"
  end
end

items = (1..5000).map { |n| Item.new("part-#{n % 37}", n * n % 101) }
p items.max, items.group_by(&:name).transform_values { |group| group.sum(&:count) }.min_by(3, &:last)
puts Recorder.new.restock(1, :two), 'part-12 and part-7'.gsub(/\d+/) { |digits| digits.to_i**20 }

squares = Fiber.new { 1.step { |n| Fiber.yield n * n } }
p Array.new(5) { squares.resume }
p 4.times.map { |n| Thread.new { (1..10_000).sum { |i| i % (n + 2) } } }.map(&:value)
puts java.util.TreeMap.new('b' => 2, 'a' => 1).to_string
