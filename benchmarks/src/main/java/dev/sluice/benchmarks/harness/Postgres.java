package dev.sluice.benchmarks.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

import dev.sluice.testing.ChildJvm;

import org.springframework.util.FileSystemUtils;

/**
 * A throw-away server from Debian's postgresql package, on loopback. It ends with this
 * JVM.
 */
final class Postgres {

	private static final Path INSTALLED = Path.of("/usr/lib/postgresql");

	/** PostgreSQL refuses to run as root. */
	private static final boolean ROOT = "root".equals(System.getProperty("user.name"));

	private final Path programs;

	private final Path home;

	private Postgres(Path programs, Path home) {
		this.programs = programs;
		this.home = home;
	}

	/** Starts a server and gives its JDBC URL. */
	static String start() throws IOException {
		Path programs = newest().resolve("bin");
		Path memory = Path.of("/dev/shm");
		Path home = (memory.toFile().getUsableSpace() > (8L << 30)) ? Files.createTempDirectory(memory, "postgres")
				: Files.createTempDirectory("postgres");
		String password = UUID.randomUUID().toString();
		Files.writeString(home.resolve("password"), password);
		if (ROOT) {
			Files.setOwner(home,
					home.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("postgres"));
		}
		Postgres server = new Postgres(programs, home);
		Runtime.getRuntime().addShutdownHook(new Thread(server::stop));
		int port = ChildJvm.freePort();
		server.run("initdb", "-D", "data", "-U", "benchmarks", "-A", "scram-sha-256", "--pwfile=password", "-E", "UTF8",
				"--no-locale");
		server.run("pg_ctl", "start", "-w", "-D", "data", "-l", "server.log", "-o",
				"-p " + port + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c autovacuum=off"
						+ " -c wal_level=logical");
		return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=benchmarks&password=" + password;
	}

	private static Path newest() throws IOException {
		String missing = "PostgreSQL is not installed: install Debian's postgresql package, or give --jdbc-url";
		if (!Files.isDirectory(INSTALLED)) {
			throw new IOException(missing);
		}
		try (Stream<Path> versions = Files.list(INSTALLED)) {
			return versions.max(Comparator.naturalOrder()).orElseThrow(() -> new IOException(missing));
		}
	}

	private void stop() {
		try {
			run("pg_ctl", "stop", "-w", "-D", "data", "-m", "immediate");
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		finally {
			FileSystemUtils.deleteRecursively(this.home.toFile());
		}
	}

	private void run(String program, String... args) throws IOException {
		List<String> command = new ArrayList<>(ROOT ? List.of("runuser", "-u", "postgres", "--") : List.of());
		command.add(this.programs.resolve(program).toString());
		command.addAll(List.of(args));
		Process process = new ProcessBuilder(command).directory(this.home.toFile()).redirectErrorStream(true).start();
		String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
		if (process.onExit().join().exitValue() != 0) {
			throw new IOException(program + " failed:\n" + output);
		}
	}

}
