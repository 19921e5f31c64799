// Case classes, pattern matching, implicits and collections, for the compiler to chew on.
sealed trait Term
case class Number(value: Int) extends Term
case class Sum(terms: List[Term]) extends Term
case class Product(left: Term, right: Term) extends Term

object Algebra {
  implicit def fromInt(value: Int): Term = Number(value)

  def evaluate(term: Term): Int = term match {
    case Number(value)        => value
    case Sum(terms)           => terms.map(evaluate).sum
    case Product(left, right) => evaluate(left) * evaluate(right)
  }

  val table: Map[Int, Int] = (for (n <- 1 to 9) yield n -> evaluate(Product(n, Sum(List(n, 1))))).toMap
}
