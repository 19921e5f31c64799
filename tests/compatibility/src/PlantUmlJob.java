import java.awt.image.BufferedImage;
import java.io.*;
import java.util.Arrays;
import javax.imageio.ImageIO;
import net.sourceforge.plantuml.SourceStringReader;

/** Draws a sequence diagram as a PNG, and prints a hash of its pixels. */
public final class PlantUmlJob {
    private static final String DIAGRAM =
            """
            @startuml
            actor Customer
            database Stock
            Customer -> Shop : order
            loop each item
                Shop -> Stock : reserve
                note right : may **fail**
            end
            Shop --> Customer : invoice
            @enduml
            """;

    public static void main(String[] args) throws IOException {
        var png = new ByteArrayOutputStream();
        System.out.println(new SourceStringReader(DIAGRAM).outputImage(png).getDescription());
        BufferedImage image = ImageIO.read(new ByteArrayInputStream(png.toByteArray()));
        int width = image.getWidth(), height = image.getHeight();
        int[] pixels = image.getRGB(0, 0, width, height, null, 0, width);
        System.out.println(width + "x" + height + " " + Arrays.hashCode(pixels));
    }
}
