package dev.sluice.schema.json;

import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

import com.networknt.schema.AbsoluteIri;
import com.networknt.schema.SchemaException;
import com.networknt.schema.resource.InputStreamSource;
import com.networknt.schema.resource.SchemaLoader;

/**
 * Loads a schema's registered references and the drafts' own meta-schemas, which the
 * validator's jar holds. It opens no URL, no file and no other resource.
 */
final class ReferenceLoader extends SchemaLoader {

	/** The IRI against which a schema without an $id resolves its references. */
	static final String BASE_IRI = "registry://schemas/";

	private static final Pattern META_SCHEMA = Pattern
		.compile("https?://json-schema\\.org/draft(-0[467]/schema|/20(19-09|20-12)/(schema|meta/[a-z-]+))#?");

	private final Map<String, String> references;

	ReferenceLoader(Map<String, String> references) {
		super(List.of(), List.of());
		this.references = references;
	}

	@Override
	public InputStreamSource getSchemaResource(AbsoluteIri iri) {
		String wanted = iri.toString();
		if (META_SCHEMA.matcher(wanted).matches()) {
			return super.getSchemaResource(iri);
		}
		// A relative name arrives resolved against the $id of the schema that uses it.
		return this.references.entrySet()
			.stream()
			.filter((reference) -> isResolvedFrom(wanted, reference.getKey()))
			.max(Comparator.comparingInt((reference) -> reference.getKey().length()))
			.map((reference) -> reference.getValue().getBytes(StandardCharsets.UTF_8))
			.<InputStreamSource>map((json) -> () -> new ByteArrayInputStream(json))
			.orElseThrow(() -> new SchemaException("it names '" + wanted.replace(BASE_IRI, "")
					+ "', which is not among its references in the registry. No URL or file is ever fetched"));
	}

	private static boolean isResolvedFrom(String iri, String name) {
		String tail = name.replaceFirst("^[./]*/", "");
		return iri.equals(name) || iri.endsWith("/" + tail) || iri.endsWith(":" + tail);
	}

}
