package dev.sluice.json.internal;

import dev.sluice.json.TemplateException;

/**
 * The version of templates and simulation files. Version 2 only adds to version 1, so a
 * file need not name its version.
 */
public final class FormatVersion {

	private FormatVersion() {
	}

	public static void check(String version) {
		if (!version.matches("[12](\\.0)?")) {
			throw new TemplateException("it has version " + version + ", and this release reads versions 1 and 2",
					"Correct the version, or upgrade Sluice");
		}
	}

}
