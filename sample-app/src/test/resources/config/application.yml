spring.main.banner-mode: off
logging.level:
  root: warn
  kafka: error
  org.apache.kafka: error
  state.change.logger: error
