import java.awt.*;
import java.awt.geom.*;
import java.awt.image.BufferedImage;
import java.io.*;
import javax.imageio.ImageIO;

/** The classes of AWT that programs use as plain data. */
public class Main extends Check {
    public static void main(String[] args) throws Exception {
        p("colour", Color.getHSBColor(0.3f, 0.5f, 0.9f).darker());
        p("rectangle", new Rectangle(new Dimension(4, 5)).union(new Rectangle(3, 3, 9, 9)));
        p("area", new Area(new Ellipse2D.Double(0, 0, 4, 4)).createTransformedArea(AffineTransform.getScaleInstance(2, 3)).getBounds());

        BufferedImage image = new BufferedImage(3, 2, BufferedImage.TYPE_INT_ARGB);
        image.setRGB(1, 1, 0x80123456);
        ByteArrayOutputStream png = new ByteArrayOutputStream();
        ImageIO.setUseCache(false);
        ImageIO.write(image, "png", png);
        p("pixel", Integer.toHexString(ImageIO.read(new ByteArrayInputStream(png.toByteArray())).getRGB(1, 1)));
        c("window", () -> new Frame());
    }
}
