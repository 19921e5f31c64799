import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a catalog of books and hands it to Saxon's command line. */
public final class SaxonJob {
    public static void main(String[] args) throws Exception {
        Prose prose = new Prose();
        Path catalog = Path.of(args[1], "catalog.xml");
        try (Writer out = Files.newBufferedWriter(catalog)) {
            out.write("<catalog>\n");
            for (int id = 0; id < 1500; id++) {
                out.write(
                        "<book id='b"
                                + id
                                + "' year='"
                                + (1950 + prose.number(70))
                                + "' cites='b"
                                + prose.number(id + 1)
                                + "'><title>"
                                + prose.words(4)
                                + "</title><price>"
                                + prose.number(9000) / 100.0
                                + "</price><summary>"
                                + prose.words(20)
                                + "</summary></book>\n");
            }
            out.write("</catalog>\n");
        }
        net.sf.saxon.Transform.main(new String[] {"-s:" + catalog, "-xsl:" + args[0]});
    }
}
