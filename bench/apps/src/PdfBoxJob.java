import java.io.File;
import java.io.InputStream;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.font.PDFont;
import org.apache.pdfbox.pdmodel.font.PDType0Font;
import org.apache.pdfbox.text.PDFTextStripper;

/** Writes a PDF with an embedded font, reads it back and prints its text. */
public final class PdfBoxJob {
    // PDFBox's own font: with any other, it would search the machine's fonts.
    private static final String FONT =
            "/org/apache/pdfbox/resources/ttf/LiberationSans-Regular.ttf";

    public static void main(String[] args) throws Exception {
        Prose prose = new Prose();
        File file = new File(args[0], "report.pdf");
        try (PDDocument document = new PDDocument();
                InputStream ttf = PDDocument.class.getResourceAsStream(FONT)) {
            PDFont font = PDType0Font.load(document, ttf);
            for (int i = 0; i < 20; i++) {
                PDPage page = new PDPage();
                document.addPage(page);
                try (PDPageContentStream content = new PDPageContentStream(document, page)) {
                    content.beginText();
                    content.setFont(font, 10);
                    content.newLineAtOffset(50, 740);
                    for (int line = 0; line < 45; line++) {
                        content.showText(prose.words(12));
                        content.newLineAtOffset(0, -15);
                    }
                    content.endText();
                }
            }
            document.save(file);
        }
        try (PDDocument document = PDDocument.load(file)) {
            PDFTextStripper stripper = new PDFTextStripper();
            stripper.setSortByPosition(true);
            System.out.print(stripper.getText(document));
        }
    }
}
