package com.acme;

import java.time.Duration;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

@Configuration
class Shipping {

	private final RestClient api;

	Shipping(RestClient.Builder http, @Value("${addresses.url}") String url) {
		this.api = http.baseUrl(url).build();
	}

	@Bean
	Network labelling(KafkaSource<Parcel> parcels, KafkaDestination<Label> labels) {
		return parcels.throttle(50, Duration.ofSeconds(1))
			.map(this::label)
			.linkTo(labels)
			.workers(16)
			.onError(ErrorPolicy.deadLetter()
				.blame((thrown) -> (thrown instanceof HttpClientErrorException.NotFound) ? Blame.RECORD : null));
	}

	private Label label(Parcel parcel) {
		Address address = this.api.get().uri("/{customer}.json", parcel.customer()).retrieve().body(Address.class);
		return new Label(parcel.id(), address.city());
	}

	record Parcel(long id, String customer) {
	}

	record Address(String city) {
	}

	record Label(long parcel, String city) {
	}

}
