package dev.sluice.json;

/**
 * Makes a {@link Processor} from its options, once for each place where a chain names it.
 * In an application, a bean of this type is named in YAML by its bean name, as in
 * {@code generator: upper_case}.
 */
@FunctionalInterface
public interface Generator {

	/**
	 * Reads the options and declares the paths.
	 * @param setup the options, valid only during this call. One that is not asked for is
	 * reported as unknown.
	 * @return the processor
	 * @throws TemplateException if the options are wrong
	 */
	Processor create(ProcessorSetup setup);

}
