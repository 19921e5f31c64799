import jakarta.servlet.http.*;
import java.io.IOException;
import java.net.*;
import java.net.http.*;
import java.nio.file.Path;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;

/** Serves a servlet with sessions on loopback, and calls it with the JDK's HTTP client. */
public final class TomcatJob {
    static final class Counter extends HttpServlet {
        @Override
        protected void doPost(HttpServletRequest request, HttpServletResponse response)
                throws IOException {
            HttpSession session = request.getSession();
            int total = session.isNew() ? 0 : (int) session.getAttribute("total");
            total += request.getInputStream().readAllBytes().length;
            session.setAttribute("total", total);
            response.getWriter().print(total);
        }
    }

    public static void main(String[] args) throws Exception {
        String folder = Path.of("").toAbsolutePath().toString();
        Tomcat tomcat = new Tomcat();
        tomcat.setBaseDir(folder);
        tomcat.setPort(0);
        tomcat.getConnector().setProperty("address", "127.0.0.1");
        Context context = tomcat.addContext("", folder);
        Tomcat.addServlet(context, "counter", new Counter());
        context.addServletMappingDecoded("/count", "counter");
        tomcat.start();

        URI server = URI.create("http://127.0.0.1:" + tomcat.getConnector().getLocalPort());
        try (HttpClient client =
                HttpClient.newBuilder().cookieHandler(new CookieManager()).build()) {
            for (int i = 1; i <= 30; i++) {
                HttpRequest request =
                        HttpRequest.newBuilder(server.resolve(i % 10 == 0 ? "/absent" : "/count"))
                                .POST(HttpRequest.BodyPublishers.ofString("x".repeat(i * 1000)))
                                .build();
                var response = client.send(request, HttpResponse.BodyHandlers.ofString());
                System.out.println(response.statusCode() + " " + response.body().hashCode());
            }
        }
        tomcat.stop();
        tomcat.destroy();
    }
}
