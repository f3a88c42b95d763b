package dev.sluice.schema;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;

import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.ByteRange;
import net.jqwik.api.constraints.Size;
import org.apache.kafka.common.errors.SerializationException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

class SchemaIdTests {

	@Property(seed = "1", tries = 300, edgeCases = EdgeCasesMode.NONE)
	void idsAndGuidsSurviveTheirBytes(@ForAll int id, @ForAll long high, @ForAll long low) {
		for (SchemaId each : List.of(new SchemaId(id, null), new SchemaId(-1, new UUID(high, low)))) {
			assertThat(SchemaId.read(each.bytes(new byte[0]), 0)).isEqualTo(each);
		}
	}

	@Property(seed = "2", tries = 500)
	void anyBytesAreAWholeIdOrOneBadRecord(@ForAll @Size(max = 20) List<@ByteRange(min = 0, max = 2) Byte> start) {
		ByteBuffer buffer = ByteBuffer.allocate(start.size());
		start.forEach(buffer::put);
		byte[] data = buffer.array();
		Throwable thrown = catchThrowable(() -> SchemaId.lengthAt(data, 0, data.length, "value"));
		if (thrown == null) {
			assertThat(data).startsWith(SchemaId.read(data, 0).bytes(new byte[0]));
		}
		else {
			assertThat(thrown).isInstanceOf(SerializationException.class);
		}
	}

}
