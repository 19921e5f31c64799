// options: -Djava.awt.headless=true
import static support.Report.*;

import java.awt.*;
import java.awt.color.ColorSpace;
import java.awt.geom.AffineTransform;
import java.awt.geom.Ellipse2D;
import java.awt.image.*;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import javax.imageio.ImageIO;

/** The libraries of java.desktop, which find each other by path and by name at run time. */
public class HeadlessDesktop {
    static int digest(BufferedImage image) {
        return Arrays.hashCode(image.getRGB(0, 0, image.getWidth(), image.getHeight(), null, 0, image.getWidth()));
    }

    /** The two JDKs may have different versions of FreeType, and the machine may have no fonts. */
    static boolean drawsText() {
        BufferedImage image = new BufferedImage(64, 32, BufferedImage.TYPE_INT_RGB);
        int blank = digest(image);
        Graphics2D graphics = image.createGraphics();
        graphics.setFont(new Font(Font.SANS_SERIF, Font.BOLD, 20));
        new java.awt.font.TextLayout("office", graphics.getFont(), graphics.getFontRenderContext()).draw(graphics, 2, 24);
        return digest(image) != blank;
    }

    public static void main(String[] args) throws Exception {
        BufferedImage image = new BufferedImage(48, 32, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setPaint(new GradientPaint(0, 0, Color.RED, 48, 32, Color.BLUE));
        graphics.fillRect(0, 0, 48, 32);
        graphics.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
        graphics.setColor(new Color(0x8000FF00, true));
        graphics.fill(new Ellipse2D.Double(4, 4, 30, 20));
        show("drawn", digest(image));

        for (String format : new String[] {"png", "jpeg"}) {
            var bytes = new ByteArrayOutputStream();
            ImageIO.write(image, format, bytes);
            show(format, digest(ImageIO.read(new ByteArrayInputStream(bytes.toByteArray()))));
        }
        var scale = new AffineTransformOp(AffineTransform.getScaleInstance(1.5, 0.75), AffineTransformOp.TYPE_BICUBIC);
        show("scaled", digest(scale.filter(image, null)));
        float[] colour = ColorSpace.getInstance(ColorSpace.CS_sRGB).toCIEXYZ(new float[] {1, 0.5f, 0});
        show("colour", Math.round(colour[0] * 100), Math.round(colour[1] * 100), Math.round(colour[2] * 100));
        attemptKind("text", HeadlessDesktop::drawsText);
        attemptKind("window", Frame::new);
    }
}
