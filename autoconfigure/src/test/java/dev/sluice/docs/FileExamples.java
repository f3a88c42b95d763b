package dev.sluice.docs;

import java.nio.file.Path;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileFormat;
import dev.sluice.file.FileSource;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * The examples of the page on files.
 */
class FileExamples {

	void importAndExport(KafkaSource<Order> orders, KafkaDestination<Order> transactionalTopic) {
		// Import the partner's files. A second run reads only what is new.
		FileSource.builder(Order.class)
			.path(Path.of("/data/in"))
			.groupId("import")
			.build()
			.linkTo(transactionalTopic)
			.execute();

		// Export a topic for finance.
		orders
			.linkTo(FileDestination.builder(Order.class).directory(Path.of("/data/out")).format(FileFormat.CSV).build())
			.execute();
	}

	record Order(long id) {
	}

}
