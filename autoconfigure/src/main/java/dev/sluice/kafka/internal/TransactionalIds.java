package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

import org.apache.kafka.clients.admin.ListTransactionsOptions;
import org.apache.kafka.clients.admin.TransactionListing;
import org.apache.kafka.clients.admin.TransactionState;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.kafka.AccessDeniedException;

/**
 * Generates transactional ids. For a Kafka source they contain the group and the member,
 * so no two runs fence each other, and a member can tell which open transactions were
 * left by dead ones. Any other source with a group id has the same id in every run, so
 * each run fences the one before. That id must stay the same in later releases.
 */
final class TransactionalIds {

	private static final Logger logger = LoggerFactory.getLogger(TransactionalIds.class);

	private final @Nullable GroupMember group;

	private final String idPrefix;

	private final String id;

	TransactionalIds(String prefix, WriteContext context) {
		GroupMember member = GroupMember.of(context);
		String groupId = context.groupId();
		this.group = member;
		String run;
		if (member != null) {
			this.idPrefix = prefix + hashed(member.id(), member.clusterId());
			run = member.metadata().memberId();
		}
		else {
			this.idPrefix = (groupId != null) ? prefix + hashed(groupId, context.sourceName()) : prefix;
			run = (groupId != null) ? "source" : UUID.randomUUID().toString();
		}
		this.id = this.idPrefix + run + "."
				+ context.transactions().stream().filter(KafkaTransaction.class::isInstance).count();
	}

	// The hash keeps apart groups of one name with different inputs, and "a" from "a-b".
	private static String hashed(String groupId, String input) {
		return groupId + "-"
				+ UUID.nameUUIDFromBytes((input + "/" + groupId).getBytes(StandardCharsets.UTF_8))
					.toString()
					.substring(0, 8)
				+ "-";
	}

	String id() {
		return this.id;
	}

	/**
	 * Aborts dead members' transactions, which would block the group's offsets and all
	 * readers until they timed out.
	 */
	void abortThoseOfDeadMembers(ClusterConnection cluster) {
		GroupMember members = this.group;
		if (members == null) {
			return;
		}
		try {
			List<String> open = listOpen(cluster).stream()
				.map(TransactionListing::transactionalId)
				.filter((id) -> id.startsWith(this.idPrefix) && id.lastIndexOf('.') > this.idPrefix.length())
				.toList();
			// This is asked second, because a member joins before it opens a transaction.
			Set<String> alive = open.isEmpty() ? Set.of() : members.memberIds();
			List<String> dead = open.stream()
				.filter((id) -> !alive.contains(id.substring(this.idPrefix.length(), id.lastIndexOf('.'))))
				.toList();
			if (!dead.isEmpty()) {
				logger.info("Aborting transactions that dead members of group {} left open: {}", members.id(), dead);
				cluster.ask("abort transactions " + dead, (admin) -> admin.fenceProducers(dead).all());
			}
		}
		catch (AccessDeniedException ex) {
			logger.warn("Transactions of dead members stay open until they time out. {}", ex.getMessage());
		}
	}

	// The admin client fails this call, or lets it hang, when any one broker goes away.
	private static Collection<TransactionListing> listOpen(ClusterConnection cluster) {
		long start = System.nanoTime();
		ListTransactionsOptions options = new ListTransactionsOptions().filterStates(List.of(TransactionState.ONGOING))
			.timeoutMs(5000);
		while (true) {
			Optional<Collection<TransactionListing>> listed = cluster.ask("list open transactions",
					(admin) -> admin.listTransactions(options)
						.all()
						.toCompletionStage()
						.handle(TransactionalIds::listed)
						.toCompletableFuture());
			if (listed.isPresent()) {
				return listed.get();
			}
			if (!cluster.awaitRetry(start)) {
				throw cluster.unreachable("list open transactions", null);
			}

		}
	}

	private static Optional<Collection<TransactionListing>> listed(@Nullable Collection<TransactionListing> all,
			@Nullable Throwable failure) {
		if (failure != null && (Failures.isCausedBy(failure, UnsupportedVersionException.class)
				|| Failures.isCausedBy(failure, AuthorizationException.class))) {
			logger
				.debug("The brokers do not list transactions, so those of dead members stay open until they time out");
			return Optional.of(List.of());
		}
		return Optional.ofNullable(all);
	}

}
