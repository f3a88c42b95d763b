package dev.sluice.schema.protobuf;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.google.protobuf.AnyProto;
import com.google.protobuf.ApiProto;
import com.google.protobuf.DescriptorProtos;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DurationProto;
import com.google.protobuf.EmptyProto;
import com.google.protobuf.FieldMaskProto;
import com.google.protobuf.SourceContextProto;
import com.google.protobuf.StructProto;
import com.google.protobuf.TimestampProto;
import com.google.protobuf.TypeProto;
import com.google.protobuf.WrappersProto;

/**
 * The files that schemas import without a reference, because every registry has them.
 */
final class WellKnownFiles {

	private static final List<FileDescriptor> OF_LIBRARY = List.of(AnyProto.getDescriptor(), ApiProto.getDescriptor(),
			DescriptorProtos.getDescriptor(), DurationProto.getDescriptor(), EmptyProto.getDescriptor(),
			FieldMaskProto.getDescriptor(), SourceContextProto.getDescriptor(), StructProto.getDescriptor(),
			TimestampProto.getDescriptor(), TypeProto.getDescriptor(), WrappersProto.getDescriptor());

	private WellKnownFiles() {
	}

	static boolean includes(String path) {
		return Stream.of("google/protobuf/", "google/type/", "confluent/").anyMatch(path::startsWith);
	}

	static Optional<FileDescriptor> ofLibrary(String path) {
		return OF_LIBRARY.stream().filter((file) -> file.getName().equals(path)).findFirst();
	}

	/**
	 * Returns the text of a file that protobuf-java lacks. Those that only declare
	 * options, such as {@code confluent/meta.proto}, are empty.
	 */
	static String text(String path) {
		String declarations = switch (path) {
			case "confluent/type/decimal.proto" -> message("Decimal", "bytes value", "uint32 precision", "int32 scale");
			case "google/type/calendar_period.proto" ->
				enumeration("CalendarPeriod", "CALENDAR_PERIOD_UNSPECIFIED DAY WEEK FORTNIGHT MONTH QUARTER HALF YEAR");
			case "google/type/color.proto" -> "import 'google/protobuf/wrappers.proto';"
					+ message("Color", "float red", "float green", "float blue", "google.protobuf.FloatValue alpha");
			case "google/type/date.proto" -> message("Date", "int32 year", "int32 month", "int32 day");
			case "google/type/datetime.proto" -> """
					import 'google/protobuf/duration.proto';
					message DateTime {
					  int32 year = 1; int32 month = 2; int32 day = 3;
					  int32 hours = 4; int32 minutes = 5; int32 seconds = 6; int32 nanos = 7;
					  oneof time_offset { google.protobuf.Duration utc_offset = 8; TimeZone time_zone = 9; }
					}""" + message("TimeZone", "string id", "string version");
			case "google/type/dayofweek.proto" -> enumeration("DayOfWeek",
					"DAY_OF_WEEK_UNSPECIFIED MONDAY TUESDAY WEDNESDAY THURSDAY FRIDAY SATURDAY SUNDAY");
			case "google/type/decimal.proto" -> message("Decimal", "string value");
			case "google/type/expr.proto" ->
				message("Expr", "string expression", "string title", "string description", "string location");
			case "google/type/fraction.proto" -> message("Fraction", "int64 numerator", "int64 denominator");
			case "google/type/interval.proto" -> "import 'google/protobuf/timestamp.proto';"
					+ message("Interval", "google.protobuf.Timestamp start_time", "google.protobuf.Timestamp end_time");
			case "google/type/latlng.proto" -> message("LatLng", "double latitude", "double longitude");
			case "google/type/localized_text.proto" -> message("LocalizedText", "string text", "string language_code");
			case "google/type/money.proto" -> message("Money", "string currency_code", "int64 units", "int32 nanos");
			case "google/type/month.proto" -> enumeration("Month",
					"MONTH_UNSPECIFIED JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER");
			case "google/type/phone_number.proto" -> """
					message PhoneNumber {
					  message ShortCode { string region_code = 1; string number = 2; }
					  oneof kind { string e164_number = 1; ShortCode short_code = 2; }
					  string extension = 3;
					}""";
			case "google/type/postal_address.proto" -> message("PostalAddress", "int32 revision", "string region_code",
					"string language_code", "string postal_code", "string sorting_code", "string administrative_area",
					"string locality", "string sublocality", "repeated string address_lines",
					"repeated string recipients", "string organization");
			case "google/type/quaternion.proto" ->
				message("Quaternion", "double x", "double y", "double z", "double w");
			case "google/type/timeofday.proto" ->
				message("TimeOfDay", "int32 hours", "int32 minutes", "int32 seconds", "int32 nanos");
			default -> "";
		};
		return "syntax = 'proto3'; package " + (path.startsWith("confluent/") ? "confluent" : "google") + ".type;"
				+ declarations;
	}

	private static String message(String name, String... fields) {
		return "message " + name + numbered(List.of(fields), 1);
	}

	private static String enumeration(String name, String values) {
		return "enum " + name + numbered(List.of(values.split(" ")), 0);
	}

	private static String numbered(List<String> members, int first) {
		return IntStream.range(0, members.size())
			.mapToObj((i) -> members.get(i) + " = " + (first + i) + ";")
			.collect(Collectors.joining(" ", " {", "}"));
	}

}
