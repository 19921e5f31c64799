// DOM, XPath, StAX, and XSLT (which generates and loads old-format classes).
import static support.Report.*;

import module java.base;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.stream.XMLInputFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import javax.xml.transform.stream.StreamSource;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;
import org.xml.sax.SAXParseException;

public class Xml {
    static final String TEXT =
            "<shop><item price='12.5'>tea &amp; cak&#xe9;</item><item price='3'><![CDATA[<bun>]]></item></shop>";
    static final String SHEET =
            """
        <x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'><x:output method='text'/>
        <x:template match='/'><x:for-each select='//item'><x:sort select='@price' data-type='number'/>
        <x:value-of select='concat(position(), "=", ., ";")'/></x:for-each></x:template></x:stylesheet>""";

    public static void main(String[] args) throws Exception {
        var builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        var document = builder.parse(new InputSource(new StringReader(TEXT)));
        show(
                "dom",
                document.getElementsByTagName("item").getLength(),
                document.getDocumentElement().getTextContent());
        show(
                "xpath",
                XPathFactory.newInstance().newXPath().evaluate("sum(//item/@price)", document));
        var reader = XMLInputFactory.newInstance().createXMLStreamReader(new StringReader(TEXT));
        while (reader.hasNext())
            if (reader.next() == 1)
                show("stax", reader.getLocalName(), reader.getAttributeValue(null, "price"));
        var out = new StringWriter();
        TransformerFactory.newInstance()
                .newTransformer(new StreamSource(new StringReader(SHEET)))
                .transform(new DOMSource(document), new StreamResult(out));
        show("xslt", out);
        builder.setErrorHandler(new org.xml.sax.helpers.DefaultHandler());
        try {
            builder.parse(new InputSource(new StringReader("<a>\n<b></a>")));
        } catch (SAXParseException e) {
            show("malformed", e.getLineNumber(), e.getColumnNumber());
        }
    }
}
