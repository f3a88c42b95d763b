sluice.stream-defaults.mode: once
sluice.networks.outbox-relay.mode: once
billing.schedule: "-"
