package dev.sluice.benchmarks;

import java.util.List;

import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.FlatOrder;
import dev.sluice.benchmarks.peers.BareClients;
import dev.sluice.benchmarks.peers.SpringBatchFiles;
import dev.sluice.benchmarks.tasks.CsvFiles;

import static dev.sluice.benchmarks.harness.Contender.reference;
import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.bestTunedTime;
import static dev.sluice.benchmarks.harness.Target.time;

/**
 * CSV files beside Spring Batch's flat file reader and writer.
 */
final class FileSuite {

	private static final Input MILLION = Input.of(1_000_000, FlatOrder::json);

	private FileSuite() {
	}

	static Workload csvImport() {
		Work work = Work.toTopic(MILLION, FlatOrder::json);
		return new Workload("csv-import", "CSV file to object to topic", 3, 5,
				List.of(sluice("sluice", "Sluice", work, CsvFiles.sluiceImport(false)),
						reference("transactional", "Sluice, exactly once", work, CsvFiles.sluiceImport(true)),
						tuned("batch-tuned", "Spring Batch, tuned", work,
								CsvFiles.importing(SpringBatchFiles::toTopic))),
				List.of(atLeast(2, "speed against tuned Spring Batch", bestTunedTime().over(time("sluice")))));
	}

	static Workload csvExport() {
		Work work = Work.toCalls(MILLION, FlatOrder::csv);
		return new Workload("csv-export", "Topic to object to CSV files", 3, 5, List.of(
				sluice("sluice", "Sluice, exactly once", work, CsvFiles.sluiceExport()),
				tuned("batch-tuned", "Spring Batch, tuned", work, CsvFiles.exporting(SpringBatchFiles::toFiles)),
				reference("fetch", "Bare consumer, which only fetches", Work.toCalls(MILLION, (n) -> null),
						BareClients::fetchBytes)),
				List.of(atLeast(2, "speed against tuned Spring Batch", bestTunedTime().over(time("sluice")))));
	}

}
