spring.main.banner-mode: off
spring.kafka.bootstrap-servers: ${job.servers}
logging.config: classpath:benchmarks-logback.xml

sluice:
  stream-defaults.auto-start: false
  streams:
    reshape:
      input-topic: ${job.input}
      output-topic: ${job.output}
      processors:
        - { generator: copy_field, source_field: $.id, target_field: $.order }
        - { generator: copy_field, source_field: $.customer, target_field: $.customer }
        - { generator: copy_field, source_field: $.total, target_field: $.total }
        - { generator: copy_field, source_field: $.address.city, target_field: $.city }
        - { generator: static_field, field: $.origin, value: shop }
