// Closures, traits, metaclasses, AST transformations and the JSON and XML builders.
import groovy.json.JsonOutput
import groovy.transform.Canonical
import groovy.transform.Memoized
import groovy.xml.MarkupBuilder

trait Priced {
    BigDecimal total() { price * count }
}

@Canonical
class Order implements Priced {
    String item
    BigDecimal price
    int count
}

@Memoized
BigInteger fibonacci(int n) { n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2) }

def orders = (1..2000).collect { new Order(['nut', 'bolt', 'gear'][it % 3], it / 8, it % 7) }
def totals = orders.groupBy { it.item }.collectEntries { item, group -> [item, group*.total().sum()] }
println JsonOutput.prettyPrint(JsonOutput.toJson(totals))

def text = new StringWriter()
new MarkupBuilder(text).orders { orders.take(3).each { order(item: it.item, it.total()) } }
println text

String.metaClass.shout = { -> delegate.toUpperCase() + '!' }
println "fibonacci ${fibonacci(90)}".toString().shout()
try {
    orders[0].missing()
} catch (MissingMethodException e) {
    println e.method
}
