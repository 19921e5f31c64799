import java.io.File;
import java.nio.file.*;
import org.eclipse.jgit.api.Git;
import org.eclipse.jgit.lib.PersonIdent;

/** Commits to a new repository, packs it, and prints its log, a difference and a blame. */
public final class JgitJob {
    public static void main(String[] args) throws Exception {
        Path file = Path.of("repository", "list.txt");
        try (Git git = Git.init().setDirectory(new File("repository")).call()) {
            StringBuilder text = new StringBuilder();
            for (int i = 0; i < 20; i++) {
                Files.writeString(file, text.insert(0, "entry " + i + "\n"));
                git.add().addFilepattern(".").call();
                var author = new PersonIdent("Author " + i % 3, "author@example.org", i * 1000L, 0);
                git.commit().setAuthor(author).setCommitter(author).setMessage("Add " + i).call();
            }
            git.gc().call();
            git.log().call().forEach(commit -> System.out.println(commit.name()));
            System.out.println(
                    git.blame().setFilePath("list.txt").call().getSourceAuthor(5).getName());
            Files.writeString(file, text.toString().replace("entry 7", "changed"));
            git.diff().setOutputStream(System.out).call();
        }
    }
}
