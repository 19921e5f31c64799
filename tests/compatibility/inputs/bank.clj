;; Transactions on several threads, protocols, multimethods, macros and lazy sequences.
(require '[clojure.string :as string] '[clojure.pprint :refer [pprint]])

(def accounts (vec (repeatedly 8 #(ref 1000))))

(defn transfer [from to amount]
  (dosync (alter (accounts from) - amount) (alter (accounts to) + amount)))

(run! deref (mapv (fn [worker]
                    (future (dotimes [i 500] (transfer (mod i 8) (mod (+ i worker 1) 8) (mod i 13)))))
                  (range 4)))
(println (mapv deref accounts))

(defprotocol Shape (area [shape]))
(defrecord Square [side] Shape (area [_] (* side side)))
(defmulti describe class)
(defmethod describe Square [square] (str "square of " (area square)))
(defmethod describe :default [other] (string/upper-case (pr-str other)))
(defmacro unless [test & body] `(when-not ~test ~@body))
(unless false (pprint (map describe [(->Square 3/2) :word 1e100M])))

(defn prime? [n] (not-any? #(zero? (rem n %)) (take-while #(<= (* % %) n) (iterate inc 2))))
(println (transduce (comp (filter prime?) (take 2000)) + (iterate inc 2)))
(println (reduce *' (range 1 30)))
(shutdown-agents)
