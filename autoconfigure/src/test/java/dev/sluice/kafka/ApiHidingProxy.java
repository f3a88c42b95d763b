package dev.sluice.kafka;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

import dev.sluice.testing.ChildJvm;

/**
 * A loopback proxy that makes a broker look too old for one API, by changing that API's
 * key in the broker's answer to ApiVersions.
 */
final class ApiHidingProxy implements AutoCloseable {

	private static final int API_VERSIONS = 18;

	private static final short UNKNOWN_API = 9999;

	private final ServerSocket server = new ServerSocket(ChildJvm.freePort(), 50, InetAddress.getLoopbackAddress());

	private final ExecutorService threads = Executors.newCachedThreadPool();

	private final AtomicInteger hidden = new AtomicInteger();

	ApiHidingProxy(int brokerPort, int apiKey) throws IOException {
		this.threads.execute(() -> {
			try {
				while (true) {
					connect(this.server.accept(), brokerPort, apiKey);
				}
			}
			catch (IOException ex) {
				this.threads.shutdown();
			}
		});
	}

	int port() {
		return this.server.getLocalPort();
	}

	int timesHidden() {
		return this.hidden.get();
	}

	private void connect(Socket client, int brokerPort, int apiKey) throws IOException {
		Socket broker = new Socket(InetAddress.getLoopbackAddress(), brokerPort);
		Set<Integer> versionRequests = ConcurrentHashMap.newKeySet();
		forward(client, broker, (request) -> {
			if (request.getShort(0) == API_VERSIONS) {
				versionRequests.add(request.getInt(4));
			}
		});
		forward(broker, client, (response) -> {
			// After the correlation id, no error, and a count come entries of seven
			// bytes.
			if (versionRequests.remove(response.getInt(0)) && response.getShort(4) == 0) {
				for (int entry = 0; entry < response.get(6) - 1; entry++) {
					if (response.getShort(7 + 7 * entry) == apiKey) {
						response.putShort(7 + 7 * entry, UNKNOWN_API);
						this.hidden.incrementAndGet();
					}
				}
			}
		});
	}

	@SuppressWarnings("FutureReturnValueIgnored") // A connection ends with an
													// EOFException.
	private void forward(Socket from, Socket to, Consumer<ByteBuffer> edit) {
		this.threads.submit(() -> {
			try (from; to) {
				DataInputStream in = new DataInputStream(from.getInputStream());
				while (true) {
					byte[] frame = new byte[in.readInt()];
					in.readFully(frame);
					edit.accept(ByteBuffer.wrap(frame));
					to.getOutputStream()
						.write(ByteBuffer.allocate(4 + frame.length).putInt(frame.length).put(frame).array());
				}
			}
		});
	}

	@Override
	public void close() throws IOException {
		this.server.close();
	}

}
