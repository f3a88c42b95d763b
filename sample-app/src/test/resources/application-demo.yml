# The demo starts each run itself, and prints its own report.
billing.schedule: "-"
sluice.stream-defaults.auto-start: false
sluice.networks.outbox-relay.auto-start: false
spring.kafka.admin:
  fail-fast: true
  operation-timeout: 15s
  close-timeout: 1s
logging.level:
  root: "off"
  kafka: "off"
  org.apache.kafka: "off"
  state.change.logger: "off"
