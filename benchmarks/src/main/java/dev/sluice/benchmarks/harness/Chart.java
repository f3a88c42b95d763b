package dev.sluice.benchmarks.harness;

import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Draws each workload's rates as SVG bars that start at zero. Each workload has its own
 * scale.
 */
final class Chart {

	private static final int WIDTH = 900;

	private static final int LABELS = 350;

	private static final int BARS = 390;

	private static final int ROW = 20;

	private final StringBuilder shapes = new StringBuilder();

	private int y;

	private Chart() {
	}

	static String of(Map<Workload, List<Result>> results) {
		Chart chart = new Chart();
		results.forEach((workload, rows) -> chart.panel(workload.title(),
				rows.stream().filter((row) -> row.records() > 0).toList()));
		return """
				<svg xmlns="http://www.w3.org/2000/svg" width="%1$s" height="%2$s" viewBox="0 0 %1$s %2$s" role="img"
				 font-family="sans-serif" font-size="12" fill="#24292f">
				<title>Records a second: a longer bar is faster</title>
				<rect width="100%%" height="100%%" fill="white"/>
				%3$s</svg>
				""".formatted(WIDTH, chart.y + ROW, chart.shapes);
	}

	private void panel(String title, List<Result> rows) {
		if (rows.isEmpty()) {
			return;
		}
		this.y += ROW * 3 / 2;
		text(10, "font-size=\"14\" font-weight=\"bold\"", title);
		double fastest = rows.stream().mapToDouble(Chart::rate).max().orElseThrow();
		for (Result row : rows) {
			this.y += ROW;
			int length = (int) Math.max(1, BARS * rate(row) / fastest);
			text(LABELS - 8, "text-anchor=\"end\"", row.contender().label());
			this.shapes.append("<rect x=\"%s\" y=\"%s\" width=\"%s\" height=\"14\" fill=\"%s\"/>\n".formatted(LABELS,
					this.y - 11, length, colour(row.contender().role())));
			text(LABELS + length + 6, "fill=\"#57606a\"",
					String.format(Locale.ROOT, "%,.0f/s (%s s)", rate(row), Report.number(row.seconds())));
		}
	}

	private void text(int x, String attributes, String text) {
		this.shapes.append("<text x=\"%s\" y=\"%s\" %s>%s</text>\n".formatted(x, this.y, attributes,
				text.replace("&", "&amp;").replace("<", "&lt;")));
	}

	private static double rate(Result result) {
		return result.records() / result.seconds();
	}

	private static String colour(Contender.Role role) {
		return switch (role) {
			case SLUICE -> "#0969da";
			case TUNED_PEER -> "#6e7781";
			case PEER -> "#c4ccd4";
			case REFERENCE -> "#d4a72c";
		};
	}

}
