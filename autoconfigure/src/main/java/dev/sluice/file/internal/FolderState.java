package dev.sluice.file.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;

/**
 * All that a group has committed in a folder. Its JSON is a stored format.
 *
 * @param version the version of that format
 * @param sequence counts the changes
 * @param partitions each partition's owner and position
 * @param files the committed files that may not have got their names yet: the path below
 * the export folder, by the name of the staged file
 */
record FolderState(int version, long sequence, List<PartitionState> partitions, Map<String, String> files) {

	static final int VERSION = 1;

	static final FolderState EMPTY = new FolderState(VERSION, 0, List.of(), Map.of());

	FolderState next() {
		return new FolderState(VERSION, this.sequence + 1, this.partitions, this.files);
	}

	FolderState withFiles(Map<String, String> changed) {
		return new FolderState(VERSION, this.sequence, this.partitions, changed);
	}

	Map<Partition, PartitionState> byPartition() {
		Map<Partition, PartitionState> all = new LinkedHashMap<>();
		this.partitions.forEach((state) -> all.put(new Partition(state.name(), state.number()), state));
		return all;
	}

	Map<Partition, Position> positionsOf(Set<Partition> wanted) {
		Map<Partition, Position> positions = new HashMap<>();
		byPartition().forEach((partition, state) -> {
			if (state.position() != null && wanted.contains(partition)) {
				positions.put(partition, state.position());
			}
		});
		return positions;
	}

	FolderState withPositions(Map<Partition, Position> positions, String owner) {
		Map<Partition, PartitionState> all = byPartition();
		positions.forEach((partition, position) -> all.put(partition,
				new PartitionState(partition.name(), partition.number(), owner, position)));
		return new FolderState(VERSION, this.sequence, List.copyOf(all.values()), this.files);
	}

	/**
	 * Gives partitions to a new owner. Whoever loses one loses all, so that what it has
	 * staged can be deleted.
	 */
	FolderState claimedBy(String owner, Set<Partition> claimed) {
		Map<Partition, PartitionState> all = byPartition();
		Set<String> fenced = new HashSet<>();
		for (Partition partition : claimed) {
			PartitionState old = all.get(partition);
			if (old != null && !old.owner().equals(owner)) {
				fenced.add(old.owner());
			}
			all.put(partition, new PartitionState(partition.name(), partition.number(), owner,
					(old != null) ? old.position() : null));
		}
		all.replaceAll((partition, state) -> fenced.contains(state.owner())
				? new PartitionState(state.name(), state.number(), "", state.position()) : state);
		return new FolderState(VERSION, this.sequence, List.copyOf(all.values()), this.files);
	}

	/**
	 * Applies a revision. A partition without a position stays for as long as it has an
	 * owner, who may still commit one.
	 */
	FolderState revised(PositionStore.Revision revision) {
		List<PartitionState> kept = new ArrayList<>();
		byPartition().forEach((partition, state) -> {
			Position position = (state.position() != null) ? revision.apply(partition, state.position()) : null;
			if (position != null || (state.position() == null && !state.owner().isEmpty())) {
				kept.add(new PartitionState(state.name(), state.number(), state.owner(), position));
			}
		});
		return new FolderState(VERSION, this.sequence, kept, this.files);
	}

	Set<String> owners() {
		return this.partitions.stream().map(PartitionState::owner).collect(Collectors.toSet());
	}

	/**
	 * One partition of the source.
	 *
	 * @param owner the writer that may commit for it, or empty
	 */
	record PartitionState(String name, int number, String owner, @Nullable Position position) {
	}

}
