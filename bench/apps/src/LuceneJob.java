import java.nio.file.Path;
import org.apache.lucene.analysis.Analyzer;
import org.apache.lucene.analysis.en.EnglishAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.queryparser.classic.QueryParser;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.Query;
import org.apache.lucene.search.ScoreDoc;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.FSDirectory;

/** Indexes documents on disk, then runs term, phrase, boolean, wildcard and fuzzy queries. */
public final class LuceneJob {
    private static final String[] QUERIES = {
        "river", "\"winter garden\"", "+engine +copper -forest", "title:signal^3 harbour",
        "cor*", "galmerno~1", "\"market station\"~4", "[ba TO den]",
    };

    public static void main(String[] args) throws Exception {
        Prose prose = new Prose();
        try (Analyzer analyzer = new EnglishAnalyzer();
                Directory directory = FSDirectory.open(Path.of(args[0]))) {
            try (IndexWriter writer = new IndexWriter(directory, new IndexWriterConfig(analyzer))) {
                for (int i = 0; i < 3000; i++) {
                    Document document = new Document();
                    document.add(new TextField("title", prose.words(5), Field.Store.YES));
                    document.add(
                            new TextField(
                                    "body", prose.words(40 + prose.number(80)), Field.Store.NO));
                    writer.addDocument(document);
                }
            }
            try (DirectoryReader reader = DirectoryReader.open(directory)) {
                IndexSearcher searcher = new IndexSearcher(reader);
                for (String text : QUERIES) {
                    Query query = new QueryParser("body", analyzer).parse(text);
                    System.out.println(query + ": " + searcher.count(query));
                    for (ScoreDoc hit : searcher.search(query, 5).scoreDocs) {
                        System.out.println(
                                "  "
                                        + hit.doc
                                        + " "
                                        + hit.score
                                        + " "
                                        + searcher.doc(hit.doc).get("title"));
                    }
                }
            }
        }
    }
}
